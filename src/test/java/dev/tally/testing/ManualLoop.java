package dev.tally.testing;

import dev.tally.async.Loop;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.Callable;

/** A loop whose time and tasks move only when the test says so. */
public final class ManualLoop implements Loop {
  private record Timed(long due, long number, Runnable task) {}

  private final PriorityQueue<Timed> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Timed::due).thenComparingLong(Timed::number));
  private long now;
  private long added;

  public void pass(long millis) {
    long until = now + millis;
    while (!tasks.isEmpty() && tasks.element().due() <= until) {
      now = tasks.element().due();
      tasks.remove().task().run();
    }
    now = until;
  }

  @Override
  public void soon(Runnable task) {
    after(0, task);
  }

  @Override
  public void after(long millis, Runnable task) {
    tasks.add(new Timed(now + millis, added++, task));
  }

  /** The work takes a millisecond. */
  @Override
  public <T> Future<T> offload(Callable<T> work) {
    Promise<T> done = Promise.promise();
    after(
        1,
        () -> {
          try {
            done.complete(work.call());
          } catch (Exception e) {
            done.tryFail(e);
          }
        });
    return done.future();
  }

  @Override
  public long millis() {
    return now;
  }
}
