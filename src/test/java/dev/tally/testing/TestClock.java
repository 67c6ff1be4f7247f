package dev.tally.testing;

import dev.tally.command.FlushTimer;
import io.vertx.core.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A clock that moves only when told to, and a flush timer that follows it. */
public final class TestClock implements InstantSource, FlushTimer {
  public static final Instant START = Instant.parse("2027-01-02T09:00:00Z");

  private final List<Consumer<Instant>> timers = new CopyOnWriteArrayList<>();
  private volatile Instant now = START;

  @Override
  public Instant instant() {
    return now;
  }

  /** Fires each timer that this makes due, once. The flush that follows is not waited for. */
  public void advance(Duration duration) {
    set(now.plus(duration));
  }

  public void set(Instant instant) {
    now = instant;
    timers.forEach(timer -> timer.accept(instant));
  }

  @Override
  public void start(Context context, Duration interval, Runnable tick) {
    AtomicReference<Instant> due = new AtomicReference<>(now.plus(interval));
    timers.add(
        time -> {
          if (!time.isBefore(due.get())) {
            due.set(time.plus(interval));
            context.runOnContext(turn -> tick.run());
          }
        });
  }

  void stopTimers() {
    timers.clear();
  }
}
