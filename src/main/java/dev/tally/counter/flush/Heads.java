package dev.tally.counter.flush;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.model.Problem;
import dev.tally.store.Head;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Reads and swaps one space's head. */
public record Heads(Store store, String space) {
  /** Another node moved the head first. Nothing is wrong; read it again. */
  public static final Problem OVERTAKEN = Problem.unavailable("another node is flushing");

  static final Problem GONE = Problem.unavailable("the store has lost this space");

  private static final int MAX_ATTEMPTS = 100;

  public Future<Head> read() {
    return store
        .head(space)
        .compose(head -> head.isPresent() ? succeededFuture(head.get()) : failedFuture(GONE));
  }

  public Future<Head> swap(Head next) {
    return store
        .swap(space, next)
        .compose(swapped -> swapped ? succeededFuture(next) : failedFuture(OVERTAKEN));
  }

  /** Changes the head as it is, however often other nodes move it first. */
  public Future<Head> update(UnaryOperator<Head> change) {
    return retried(
        () ->
            read()
                .compose(
                    head -> {
                      Head next = change.apply(head);
                      return next.version() == head.version() ? succeededFuture(head) : swap(next);
                    }));
  }

  public static <T> Future<T> retried(Supplier<Future<T>> attempt) {
    return retried(attempt, MAX_ATTEMPTS);
  }

  private static <T> Future<T> retried(Supplier<Future<T>> attempt, int left) {
    return attempt
        .get()
        .recover(
            failure ->
                OVERTAKEN.equals(failure) && left > 1
                    ? retried(attempt, left - 1)
                    : failedFuture(failure));
  }
}
