package dev.tally.counter;

import com.google.common.collect.ImmutableSortedSet;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Ids;
import dev.tally.model.Row;
import dev.tally.model.RowKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one flush changes the rows of counts. Views and tags are read from their window row by row: a
 * copy of them all would lengthen the garbage collector's pauses.
 */
final class Adjustments {
  private static final class Adjustment {
    Counts counts = Counts.ZERO;
    Counts baseline = Counts.ZERO;
    @Nullable List<String> tags;
  }

  private static final Adjustment NONE = new Adjustment();
  private static final Comparator<RowKey.Count> ORDER =
      Comparator.comparing(RowKey.Count::content).thenComparingInt(RowKey.Count::day);

  private final Map<RowKey.Count, Adjustment> byRow = new HashMap<>();

  private Map<String, Increments> viewed = Map.of();

  /** From now on rows have these windows' views and tags. A job before must not see them. */
  void include(List<Window> sealed) {
    for (Window window : sealed) {
      copyViewed(); // Only failed flushes leave several windows, but they may leave thousands.
      viewed = window.contents;
    }
  }

  private void copyViewed() {
    viewed.forEach(
        (content, increments) -> {
          increments.forEachRow(
              day -> add(new RowKey.Count(content, day), increments.viewedOn(day)));
          if (increments.tags != null) {
            setTags(content, increments.tags);
          }
        });
  }

  /** Adds to a content's day and to its all-time row. */
  void addOnDay(String content, int day, Counts change) {
    add(new RowKey.Count(content, day), change);
    add(RowKey.Count.allTime(content), change);
  }

  /** The same, and to the space's. */
  void book(String content, int day, Counts change) {
    addOnDay(content, day, change);
    addOnDay(Ids.SPACE, day, change);
  }

  void add(RowKey.Count row, Counts change) {
    Adjustment adjustment = of(row);
    adjustment.counts = adjustment.counts.plus(change);
  }

  void addBaseline(RowKey.Count row, Counts change) {
    Adjustment adjustment = of(row);
    adjustment.baseline = adjustment.baseline.plus(change);
  }

  void setTags(String content, List<String> tags) {
    of(RowKey.Count.allTime(content)).tags = tags;
  }

  /** Sets a baseline, given its row as it is stored. */
  void set(Edit.Baseline baseline, Row.Count stored) {
    RowKey.Count key = baseline.row();
    Row.Count row = applyTo(stored, 0);
    Counts had = baseline.total() ? row.counts() : row.baseline();
    Counts change = Counts.ZERO;
    for (Map.Entry<String, Long> wanted : baseline.counts().entrySet()) {
      change =
          change.plus(Counts.of(wanted.getKey(), wanted.getValue() - had.get(wanted.getKey())));
    }
    if (change.isZero()) {
      return;
    }
    addBaseline(key, change);
    for (String content : new HashSet<>(List.of(key.content(), Ids.SPACE))) {
      if (key.isAllTime()) {
        add(RowKey.Count.allTime(content), change);
      } else {
        addOnDay(content, key.day(), change);
      }
    }
  }

  /** About in the stores' order, which keeps their writes close together. */
  Set<RowKey.Count> keys() {
    List<RowKey.Count> keys = new ArrayList<>(byRow.keySet());
    viewed.forEach(
        (content, increments) ->
            increments.forEachRow(day -> keys.add(new RowKey.Count(content, day))));
    return ImmutableSortedSet.copyOf(ORDER, keys);
  }

  Row.Count applyTo(Row.Count stored, long upTo) {
    RowKey.Count key = stored.key();
    Adjustment adjustment = byRow.getOrDefault(key, NONE);
    Counts counts = stored.counts().plus(adjustment.counts);
    List<String> tags = adjustment.tags != null ? adjustment.tags : stored.tags();
    Increments increments = viewed.get(key.content());
    if (increments != null) {
      counts = counts.plus(increments.viewedOn(key.day()));
      tags = key.isAllTime() && increments.tags != null ? increments.tags : tags;
    }
    return new Row.Count(key, counts, stored.baseline().plus(adjustment.baseline), tags, upTo);
  }

  private Adjustment of(RowKey.Count row) {
    return byRow.computeIfAbsent(row, key -> new Adjustment());
  }
}
