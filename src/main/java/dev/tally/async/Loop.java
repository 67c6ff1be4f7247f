package dev.tally.async;

import io.vertx.core.Future;
import java.util.concurrent.Callable;

/** The one thread that runs a node's counters, and its time. */
public interface Loop {
  /** Runs the task on this thread, after what it is doing now. */
  void soon(Runnable task);

  void after(long millis, Runnable task);

  /** Runs long work elsewhere, and completes on this thread. */
  <T> Future<T> offload(Callable<T> work);

  /** A steady time in milliseconds, for waits. Days and cooldowns follow the clock instead. */
  long millis();
}
