package dev.tally.counter.flush;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import dev.tally.counter.live.Increments;
import dev.tally.counter.live.Window;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Ids;
import dev.tally.model.RowKey;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one flush changes the rows of counts. Views and tags are read from their window row by row: a
 * copy of them all would lengthen the garbage collector's pauses.
 */
final class RowChanges {
  private static final class Adjustment {
    Counts counts = Counts.ZERO;
    Counts baseline = Counts.ZERO;
    @Nullable List<String> tags;
  }

  private static final Adjustment NONE = new Adjustment();
  private static final Comparator<RowKey.Count> ORDER =
      Comparator.comparing(RowKey.Count::content).thenComparingInt(RowKey.Count::day);

  private final Map<RowKey.Count, Adjustment> byRow = new HashMap<>();
  private final ListMultimap<String, RowKey.Count> rowsByContent = ArrayListMultimap.create();

  private Map<String, Increments> viewed = Map.of();
  private long carried;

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

  /** The row and those that include it, each before the rows that include it in turn. */
  static List<RowKey.Count> rollup(RowKey.Count row) {
    return Stream.of(
            row,
            RowKey.Count.allTime(row.content()),
            new RowKey.Count(Ids.SPACE, row.day()),
            RowKey.Count.allTime(Ids.SPACE))
        .distinct()
        .toList();
  }

  /**
   * @param stored has the {@link #rollup} of the baseline's row
   */
  void set(Edit.Baseline baseline, Rows stored) {
    Row.Count row = applyTo(stored.count(baseline.row()), 0);
    Counts had = baseline.total() ? row.counts() : row.baseline();
    Counts change = Counts.ZERO;
    for (Map.Entry<String, Long> wanted : baseline.counts().entrySet()) {
      change =
          change.plus(Counts.of(wanted.getKey(), wanted.getValue() - had.get(wanted.getKey())));
    }
    rebase(row.key(), change);
    rollup(row.key()).forEach(key -> lift(stored.count(key)));
  }

  /**
   * Raises a row's baseline until its views and visitors are not below zero. Likes can be withdrawn
   * later, so of them the baseline itself must not be.
   */
  void lift(Row.Count stored) {
    Row.Count row = applyTo(stored, 0);
    Counts baseline = row.baseline();
    Counts bounded =
        new Counts(
            row.counts().views(), row.counts().visitors(), baseline.likes(), baseline.kinds());
    rebase(
        row.key(),
        Counts.of(Maps.filterValues(Counts.ZERO.minus(bounded).measures(), lack -> lack > 0)));
  }

  private void rebase(RowKey.Count row, Counts change) {
    if (!change.isZero()) {
      addBaseline(row, change);
      rollup(row).forEach(key -> add(key, change));
      carry(change);
    }
  }

  void carry(Counts added) {
    carried = LongMath.saturatedAdd(carried, added.positiveSum());
  }

  /** What baselines add in this flush. */
  long carried() {
    return carried;
  }

  /** The content's rows that are changed so far, which the store may lack. */
  List<RowKey.Count> rowsOf(String content) {
    return List.copyOf(rowsByContent.get(content));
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
    return byRow.computeIfAbsent(
        row,
        key -> {
          rowsByContent.put(key.content(), key);
          return new Adjustment();
        });
  }
}
