package dev.tally.faults;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;

/** How many replies of each status came, and how long they took. */
final class Replies {
  private final ListMultimap<Integer, Long> millis =
      MultimapBuilder.treeKeys().arrayListValues().build();

  synchronized void add(Reply reply) {
    millis.put(reply.status(), reply.took().toMillis());
  }

  synchronized Set<Integer> statuses() {
    return Set.copyOf(millis.keySet());
  }

  synchronized int count(int status) {
    return millis.get(status).size();
  }

  synchronized Duration percentile(int status, int percent) {
    return Duration.ofMillis(
        (long) Quantiles.percentiles().index(percent).compute(millis.get(status)));
  }

  @Override
  public synchronized String toString() {
    return millis.keySet().stream().map(this::describe).collect(Collectors.joining("; "));
  }

  private String describe(int status) {
    return "%d x %d (median %d ms, p99 %d ms, slowest %d ms)"
        .formatted(
            count(status),
            status,
            percentile(status, 50).toMillis(),
            percentile(status, 99).toMillis(),
            percentile(status, 100).toMillis());
  }
}
