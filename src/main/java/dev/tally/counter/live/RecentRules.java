package dev.tally.counter.live;

import dev.tally.model.Counts;
import dev.tally.model.Moment;
import dev.tally.model.Trending;
import dev.tally.store.Hours;
import dev.tally.store.Row;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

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
    int firstKept = firstKept();
    List<Hours.Hour> hours = null;
    for (Map.Entry<Integer, Counts> change : counted.entrySet()) {
      if (change.getKey() >= firstKept && !change.getValue().isZero()) {
        hours = hours == null ? before.list() : hours;
        add(hours, Moment.hourOf(change.getKey(), zone), change.getValue());
      }
    }
    if (hours == null) {
      return before;
    }
    hours.removeIf(hour -> hour.first() < firstKept);
    return Hours.of(hours);
  }

  /** Searches from the end, where nearly every change belongs. */
  private static void add(List<Hours.Hour> hours, int first, Counts change) {
    int at = hours.size();
    while (at > 0 && hours.get(at - 1).first() >= first) {
      at--;
    }
    boolean isThere = at < hours.size() && hours.get(at).first() == first;
    hours.add(at, new Hours.Hour(first, isThere ? hours.remove(at).counts().plus(change) : change));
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
