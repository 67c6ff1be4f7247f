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

  public static final Problem DELETED = new Problem(404, "the space was deleted");
  private static final int MAX_ATTEMPTS = 100;

  public Future<Head> read() {
    return store
        .head(space)
        .compose(head -> head.isPresent() ? alive(head.get()) : failedFuture(GONE));
  }

  static Future<Head> alive(Head head) {
    return head.isTombstone() ? failedFuture(DELETED) : succeededFuture(head);
  }

  /** Puts a tombstone in the head's place, unless one is there. No node can recover past it. */
  public Future<Head> markDeleted() {
    return retried(
        () ->
            store
                .create(space, Head.tombstone(0, 0))
                .compose(
                    head ->
                        head.isTombstone()
                            ? succeededFuture(head)
                            : swap(Head.tombstone(head.version() + 1, head.roster().journal()))));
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
