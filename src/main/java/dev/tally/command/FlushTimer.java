package dev.tally.command;

import io.vertx.core.Context;
import java.time.Duration;

/** Starts the write-behind timer. Tests supply one that follows their clock. */
@FunctionalInterface
public interface FlushTimer {
  FlushTimer PERIODIC =
      (context, interval, tick) ->
          context.owner().setPeriodic(interval.toMillis(), id -> tick.run());

  /** Called on the context, where each tick must run too. */
  void start(Context context, Duration interval, Runnable tick);
}
