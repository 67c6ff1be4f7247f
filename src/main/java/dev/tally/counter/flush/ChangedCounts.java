package dev.tally.counter.flush;

import dev.tally.counter.live.Rollup;
import dev.tally.model.RowKey;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Works out the rows of counts that a flush writes. It never changes, so any thread may use it. */
record ChangedCounts(Rollup corrections, Rollup events, long upTo) {
  /** About in the stores' order, which keeps their writes close together. */
  List<RowKey.Count> keys() {
    return Stream.of(corrections, events)
        .flatMap(
            rollup ->
                rollup
                    .subjects()
                    .flatMap(
                        subject ->
                            Stream.concat(
                                Stream.of(RowKey.Count.total(subject)), rollup.daysOf(subject))))
        .distinct()
        .sorted()
        .toList();
  }

  List<Store.Put> puts(List<RowKey.Count> keys, Rows stored) {
    List<Store.Put> puts = new ArrayList<>(keys.size());
    for (RowKey.Count key : keys) {
      Row.Count before = stored.count(key);
      Row.Count after = events.applyTo(corrections.applyTo(before, upTo), upTo);
      if (!after.holdsSameAs(before)) {
        puts.add(new Store.Put(after, !stored.has(key)));
      }
    }
    return puts;
  }
}
