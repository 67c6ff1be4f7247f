package dev.tally.counter.node;

import static java.util.Objects.requireNonNull;

import dev.tally.model.Outcome;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The counters' meters. */
public final class Metrics {
  private final MeterRegistry registry;
  private final Map<Outcome, io.micrometer.core.instrument.Counter> events =
      new EnumMap<>(Outcome.class);
  private final DistributionSummary batchSize;
  private final DistributionSummary flushRows;
  private final Timer flushTime;
  private final io.micrometer.core.instrument.Counter journalLosses;

  public Metrics(
      MeterRegistry registry,
      Admission admission,
      Supplier<Number> cachedRows,
      InstantSource clock) {
    this.registry = registry;
    for (Outcome outcome : Outcome.values()) {
      events.put(
          outcome,
          registry.counter("tally.events", "outcome", outcome.name().toLowerCase(Locale.ROOT)));
    }
    batchSize =
        DistributionSummary.builder("tally.batch.size")
            .description("Events per journal entry")
            .register(registry);
    flushRows =
        DistributionSummary.builder("tally.flush.rows")
            .description("Rows written per flush")
            .register(registry);
    flushTime =
        Timer.builder("tally.flush").description("From seal to retirement").register(registry);
    journalLosses =
        io.micrometer.core.instrument.Counter.builder("tally.journal.losses")
            .description("Times that this node found a journal emptied or rolled back")
            .register(registry);
    gauge("tally.journal.bytes", "Unflushed entries, in all spaces", admission::bytes);
    gauge(
        "tally.unflushed.rows", "Contents, days and likes that wait for a flush", admission::rows);
    gauge(
        "tally.oldest.unflushed.seconds",
        "Age of the oldest unflushed event",
        () -> admission.oldestSeconds(clock.millis()));
    gauge("tally.cached.contents", "Contents in memory", cachedRows);
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).register(registry);
  }

  /** One increment per run of like outcomes: a batch is mostly one run. */
  public void events(int count, IntFunction<Outcome> outcomes) {
    int run = 0;
    for (int i = 0; i < count; i++) {
      run++;
      if (i + 1 == count || outcomes.apply(i + 1) != outcomes.apply(i)) {
        requireNonNull(events.get(outcomes.apply(i))).increment(run);
        run = 0;
      }
    }
  }

  public void batch(int size) {
    batchSize.record(size);
  }

  public void flushed(int rows, long millis) {
    flushRows.record(rows);
    flushTime.record(Duration.ofMillis(millis));
  }

  public void journalLost() {
    journalLosses.increment();
  }

  /** A failed flush, lookup or recovery, or a lost journal. */
  public void fault(String kind) {
    registry.counter("tally.faults", "kind", kind).increment();
  }
}
