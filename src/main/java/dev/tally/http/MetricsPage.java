package dev.tally.http;

import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text of {@code /metrics}. The JVM's meters join at the first request, since they would cost
 * every start some memory and time.
 */
public final class MetricsPage implements AutoCloseable {
  private final PrometheusMeterRegistry registry;
  private @Nullable JvmGcMetrics collections;

  private boolean closed;

  public MetricsPage(PrometheusMeterRegistry registry) {
    this.registry = registry;
  }

  /** Not for an event loop: the first call is slow. */
  synchronized String text() {
    if (collections == null && !closed) {
      collections = new JvmGcMetrics();
      List.of(
              collections,
              new JvmMemoryMetrics(),
              new JvmThreadMetrics(),
              new ProcessorMetrics(),
              new FileDescriptorMetrics(),
              new UptimeMetrics())
          .forEach(meters -> meters.bindTo(registry));
    }
    return registry.scrape();
  }

  /** Stops listening to the collector. */
  @Override
  public synchronized void close() {
    closed = true;
    if (collections != null) {
      collections.close();
    }
  }
}
