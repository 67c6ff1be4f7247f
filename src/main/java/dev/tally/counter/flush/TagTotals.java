package dev.tally.counter.flush;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.tally.model.Counts;
import dev.tally.model.Measure;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import dev.tally.store.StoredChoices;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Collects how a flush changes the totals of tags, from the contents' rows that it changes. If
 * there are more tags than fit in memory, it takes the first of them, and the rest in further
 * rounds.
 */
final class TagTotals {
  private static final Counts MEMBER = Counts.of(Measure.CONTENTS, 1);

  private final Predicate<String> summedBefore;
  private final Predicate<String> summedAfter;
  private final NavigableMap<String, Counts> changes = new TreeMap<>();
  private final long maxBytes;
  private long bytes;
  private Range<String> round = Range.all();

  /** The two tell which contents the totals include, which is all of them but during an upgrade. */
  TagTotals(Predicate<String> summedBefore, Predicate<String> summedAfter, long maxBytes) {
    this.maxBytes = maxBytes;
    this.summedBefore = summedBefore;
    this.summedAfter = summedAfter;
  }

  void add(ChangedCounts.Tagged content) {
    if (summedBefore.test(content.before().key().id())) {
      add(content.before(), shareOf(content.before()).negated());
    }
    if (summedAfter.test(content.after().key().id())) {
      add(content.after(), shareOf(content.after()));
    }
  }

  private void add(Row.Count content, Counts change) {
    for (String tag : content.description().tags()) {
      if (round.contains(tag)) {
        bytes -= bytes(tag, changes.get(tag));
        bytes += bytes(tag, changes.merge(tag, change, Counts::plus));
      }
      while (bytes > maxBytes && changes.size() > 1) {
        Map.Entry<String, Counts> last = changes.pollLastEntry();
        bytes -= bytes(last.getKey(), last.getValue());
        round = round.intersection(Range.lessThan(last.getKey()));
      }
    }
  }

  private static long bytes(String tag, @Nullable Counts change) {
    return change == null ? 0 : 150 + 2L * tag.length() + 200L * change.others().size();
  }

  boolean isFirstRound() {
    return !round.hasLowerBound();
  }

  /** Gives whether any tags were left for another. */
  boolean nextRound() {
    boolean more = round.hasUpperBound();
    changes.clear();
    bytes = 0;
    round = more ? Range.atLeast(round.upperEndpoint()) : round;
    return more;
  }

  private static Counts shareOf(Row.Count content) {
    return content.counts().counted().plus(MEMBER);
  }

  List<RowKey.Count> keys() {
    return changes.keySet().stream().map(tag -> RowKey.Count.total(new Subject.Tag(tag))).toList();
  }

  List<Store.Put> puts(List<RowKey.Count> keys, Rows stored, StoredChoices choices, long upTo) {
    List<Store.Put> puts = new ArrayList<>();
    for (RowKey.Count key : keys) {
      Counts before = stored.count(key).counts();
      Counts after = choices.withScores(before.plus(requireNonNull(changes.get(key.id()))));
      if (!after.equals(before)) {
        puts.add(new Store.Put(new Row.Count(key, after, Counts.ZERO, upTo), !stored.has(key)));
      }
    }
    return puts;
  }
}
