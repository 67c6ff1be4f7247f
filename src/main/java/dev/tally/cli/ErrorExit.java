package dev.tally.cli;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import dev.tally.async.ErrorWatch;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends the process after an {@link Error}, so that whatever supervises it starts a sound one. */
final class ErrorExit {
  /** As with {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int STATUS = 3;

  private ErrorExit() {}

  /** For what no code caught. */
  static void handle(Throwable failure) {
    if (failure instanceof Error error) {
      halt(error);
    }
    failure.printStackTrace();
  }

  /** On a thread of its own, since the event loops may be past running anything. */
  static void watch(Supplier<@Nullable Error> errors) {
    Thread thread = new Thread(() -> halt(await(errors)), "tally-errors");
    thread.setDaemon(true);
    thread.start();
  }

  private static Error await(Supplier<@Nullable Error> errors) {
    Duration period = Duration.ofMillis(ErrorWatch.PERIOD_MILLIS);
    Error error;
    while ((error = errors.get()) == null) {
      sleepUninterruptibly(period);
    }
    return error;
  }

  /** Without the last flush, which would store what memory holds. The journal has every event. */
  private static void halt(Error error) {
    try {
      System.err.println("tally: exiting after " + error);
    } finally {
      Runtime.getRuntime().halt(STATUS);
    }
  }
}
