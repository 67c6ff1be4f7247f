package dev.tally.async;

import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;

/** Fails every wait that lasts too long, with one queue in place of a timer for each. */
public final class Deadlines {
  /** With the watch's period on top, a caller hears within two seconds. */
  public static final long WAIT_MILLIS = 1700;

  private record Wait(Promise<?> promise, long deadline, Problem problem) {}

  private final Loop loop;
  private final Deque<Wait> waits = new ArrayDeque<>();

  public Deadlines(Loop loop) {
    this.loop = loop;
  }

  /** Returns the deadline. */
  public long limit(Promise<?> promise, Problem problem) {
    while (!waits.isEmpty() && waits.element().promise().future().isComplete()) {
      waits.remove();
    }
    long deadline = loop.millis() + WAIT_MILLIS;
    waits.add(new Wait(promise, deadline, problem));
    return deadline;
  }

  /** Makes one wait of a future that may take several. */
  public <T> Future<T> within(Future<T> slow, Problem problem) {
    if (slow.isComplete()) {
      return slow;
    }
    Promise<T> promise = Promise.promise();
    limit(promise, problem);
    slow.onComplete(promise::tryComplete, promise::tryFail);
    return promise.future();
  }

  public void expire() {
    long now = loop.millis();
    while (!waits.isEmpty() && waits.element().deadline() <= now) {
      Wait wait = waits.remove();
      wait.promise().tryFail(wait.problem());
    }
  }
}
