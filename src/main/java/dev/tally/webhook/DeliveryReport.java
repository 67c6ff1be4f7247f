package dev.tally.webhook;

import dev.tally.async.ErrorWatch;
import dev.tally.config.WebhookSettings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A webhook's metrics, and one line in the log when it begins to fail and when it works again. */
final class DeliveryReport {
  private static final Logger log = LoggerFactory.getLogger(DeliveryReport.class);

  private final String name;
  private final Counter likes;
  private final Counter failures;
  private final AtomicInteger failuresInARow = new AtomicInteger();
  private final MeterRegistry registry;
  private final Gauge gauge;
  private boolean failing;

  /**
   * @param index its place in the space's list, which names it without showing its URL
   */
  DeliveryReport(MeterRegistry registry, String space, int index, WebhookSettings settings) {
    name = "Space " + space + ": webhook " + index + " at " + settings.endpoint();
    Tags tags = Tags.of("space", space, "webhook", Integer.toString(index));
    likes =
        Counter.builder("tally.webhook.likes")
            .description("Likes that a receiver has taken from this node")
            .tags(tags)
            .register(registry);
    failures =
        Counter.builder("tally.webhook.failures")
            .description("Failed attempts of this node")
            .tags(tags)
            .register(registry);
    this.registry = registry;
    gauge =
        Gauge.builder("tally.webhook.failing", failuresInARow::get)
            .description("Attempts that the receiver has failed in a row, on any node")
            .tags(tags)
            .register(registry);
  }

  void delivered(int count) {
    likes.increment(count);
    if (failing) {
      log.info("{} works again", name);
    }
    failing = false;
  }

  void failed(Throwable cause) {
    ErrorWatch.inspect(cause);
    failures.increment();
    if (!failing) {
      log.warn("{} failed, so its likes wait for a retry. Cause: {}", name, cause.getMessage());
    }
    failing = true;
  }

  void close() {
    Stream.of(likes, failures, gauge).forEach(registry::remove);
  }

  void stored(DeliveryState state) {
    failuresInARow.set(state.failures());
  }
}
