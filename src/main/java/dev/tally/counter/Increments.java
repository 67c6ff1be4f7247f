package dev.tally.counter;

import dev.tally.model.Counts;
import dev.tally.model.Row;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one window adds to one content, or to the space. */
final class Increments {
  /** Views and visitors only: the flush derives each day's likes from the stored rows. */
  static final class Day {
    final int day;
    long views;
    long visitors;

    Day(int day) {
      this.day = day;
    }
  }

  private long views;
  private long visitors;
  private Counts wished = Counts.ZERO;

  /** Nearly all traffic is of one day, so only imports pay for a map. */
  private @Nullable Day latest;

  private @Nullable Int2ObjectOpenHashMap<Day> days;

  @Nullable List<String> tags;

  /** The head of this content's list of pairs. */
  Window.@Nullable Pair pairs;

  /** Returns whether this is the first view of another day. */
  boolean addView(int day, boolean counted, boolean visitor) {
    boolean another = false;
    if (latest == null) {
      latest = new Day(day);
    } else if (latest.day != day) {
      if (days == null) {
        days = new Int2ObjectOpenHashMap<>();
        days.put(latest.day, latest);
      }
      another = !days.containsKey(day);
      latest = days.computeIfAbsent(day, Day::new);
    }
    if (counted) {
      views++;
      latest.views++;
    }
    if (visitor) {
      visitors++;
      latest.visitors++;
    }
    return another;
  }

  void addWished(Counts change) {
    wished = wished.plus(change);
  }

  Collection<Day> days() {
    return days != null ? days.values() : latest != null ? List.of(latest) : List.of();
  }

  /** The row as it will be once this window is flushed. */
  Row.Count addTo(Row.Count row, long window) {
    if (row.upTo() >= window) {
      return row;
    }
    Counts counts = row.counts().plus(new Counts(views, visitors, 0, Map.of())).plus(wished);
    return new Row.Count(
        row.key(), counts, row.baseline(), tags != null ? tags : row.tags(), window);
  }
}
