package dev.tally.bus;

import dev.tally.model.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what was sent with no wish for a reply and then refused, which its sender never hears. */
final class DroppedMessages {
  private static final Logger log = LoggerFactory.getLogger(DroppedMessages.class);
  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Counter unavailable;
  private final Counter invalid;
  private long loggedAt = System.nanoTime() - QUIET_NANOS;

  DroppedMessages(MeterRegistry registry) {
    unavailable = counter(registry, "unavailable");
    invalid = counter(registry, "invalid");
  }

  private static Counter counter(MeterRegistry registry, String reason) {
    return Counter.builder("tally.bus.dropped")
        .description("Events and other messages that wanted no reply and were refused")
        .tag("reason", reason)
        .register(registry);
  }

  void add(String address, int events, Problem problem) {
    (problem.status() >= 500 ? unavailable : invalid).increment(events);
    if (System.nanoTime() - loggedAt >= QUIET_NANOS) {
      loggedAt = System.nanoTime();
      log.warn(
          "A message to {} was dropped with status {}; tally_bus_dropped_total counts the rest",
          address,
          problem.status());
    }
  }
}
