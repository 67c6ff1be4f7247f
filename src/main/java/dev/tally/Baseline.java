package dev.tally;

import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts carried over from another system.
 *
 * @param counts by views, visitors, likes or a kind; one that is left out stays as it is
 */
public record Baseline(
    Map<String, Long> counts, Map<String, Long> counters, @Nullable LocalDate date, boolean total) {
  public Baseline {
    counts = Map.copyOf(counts);
    counters = Map.copyOf(counters);
  }

  public static Baseline of(Map<String, Long> counts) {
    return new Baseline(counts, Map.of(), null, false);
  }

  public Baseline withCounters(Map<String, Long> byName) {
    return new Baseline(counts, byName, date, total);
  }

  /** They are a past day's counts, which days include too. */
  public Baseline on(LocalDate day) {
    return new Baseline(counts, counters, day, total);
  }

  /** They are the totals wanted now, with what Tally has counted itself. */
  public Baseline asTotal() {
    return new Baseline(counts, counters, date, true);
  }
}
