package dev.tally.counter.live;

import dev.tally.model.Counts;
import dev.tally.model.Moment;
import dev.tally.model.Trending;
import dev.tally.store.Hours;
import dev.tally.store.Row;
import java.time.ZoneId;
import java.util.Map;
import java.util.NavigableMap;

/** How one flush keeps hours and heat. */
public record RecentRules(Trending trending, ZoneId zone, long now) {
  /**
   * @param counted changes by quarter, for the hours
   * @param weighed the same, for the heat
   */
  Row.Recent add(Row.Recent before, Map<Integer, Counts> counted, Map<Integer, Counts> weighed) {
    return new Row.Recent(add(before.hours(), counted), trending.heat(before.heat(), weighed, now));
  }

  private Hours add(Hours before, Map<Integer, Counts> counted) {
    NavigableMap<Integer, Counts> hours = null;
    for (Map.Entry<Integer, Counts> change : counted.entrySet()) {
      if (change.getKey() >= firstKept() && !change.getValue().isZero()) {
        hours = hours == null ? before.byHour() : hours;
        hours.merge(Moment.hourOf(change.getKey(), zone), change.getValue(), Counts::plus);
      }
    }
    return hours == null ? before : Hours.of(hours.tailMap(firstKept(), true));
  }

  /** Two contents' as one. */
  public Row.Recent sum(Row.Recent one, Row.Recent other) {
    return new Row.Recent(
        add(one.hours(), other.hours().byHour()), trending.sum(one.heat(), other.heat()));
  }

  /** The first quarter that hours are kept for. */
  public int firstKept() {
    return Moment.quarterOf(now) - Moment.KEPT_QUARTERS;
  }
}
