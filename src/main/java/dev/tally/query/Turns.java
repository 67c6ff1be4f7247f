package dev.tally.query;

import static io.vertx.core.Future.failedFuture;

import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/** Runs a few costly reads at a time, so that they leave the store to the writes. */
final class Turns {
  private static final int MAX_WAITING = 32;

  private final int maxRunning;
  private final Deque<Runnable> ofOwners = new ArrayDeque<>();

  /** Strangers have a queue of their own, which they can fill without shutting the owner out. */
  private final Deque<Runnable> ofStrangers = new ArrayDeque<>();

  private int running;

  Turns(int maxRunning) {
    this.maxRunning = maxRunning;
  }

  <T> Future<T> run(boolean stranger, Supplier<Future<T>> read) {
    Deque<Runnable> waiting = stranger ? ofStrangers : ofOwners;
    if (waiting.size() >= MAX_WAITING) {
      return failedFuture(
          Problem.unavailable(MAX_WAITING + " rankings are waiting to be computed already"));
    }
    Promise<Void> turn = Promise.promise();
    waiting.add(turn::complete);
    Future<T> done =
        turn.future()
            .compose(begun -> read.get())
            .andThen(
                over -> {
                  running--;
                  runNext();
                });
    runNext();
    return done;
  }

  private void runNext() {
    Deque<Runnable> waiting = ofOwners.isEmpty() ? ofStrangers : ofOwners;
    if (running < maxRunning && !waiting.isEmpty()) {
      running++;
      waiting.remove().run();
    }
  }
}
