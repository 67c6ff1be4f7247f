package dev.tally.counter.flush;

import static java.util.Objects.requireNonNull;

import dev.tally.model.Counts;
import dev.tally.model.Measure;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import dev.tally.store.StoredChoices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Collects how a flush changes the totals of tags, from the contents' rows that it changes. */
final class TagTotals {
  private static final Counts MEMBER = Counts.of(Measure.CONTENTS, 1);

  private final Predicate<String> summedBefore;
  private final Predicate<String> summedAfter;
  private final Map<String, Counts> changes = new HashMap<>();

  /** The two tell which contents the totals include, which is all of them but during an upgrade. */
  TagTotals(Predicate<String> summedBefore, Predicate<String> summedAfter) {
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
    content.description().tags().forEach(tag -> changes.merge(tag, change, Counts::plus));
  }

  private static Counts shareOf(Row.Count content) {
    return content.counts().counted().plus(MEMBER);
  }

  List<RowKey.Count> keys() {
    return changes.keySet().stream()
        .sorted()
        .map(tag -> RowKey.Count.total(new Subject.Tag(tag)))
        .toList();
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
