package dev.tally.counter.flush;

import dev.tally.counter.live.Rollup;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the rows of counts that a flush writes, and which day lies in each total. It never
 * changes, so any thread may use it.
 */
record ChangedCounts(Rollup corrections, Rollup events, int lastOwnDay, long upTo) {
  /** About in the stores' order, which keeps their writes close together. */
  List<Subject> subjects() {
    return Stream.concat(
            events.subjects(), corrections.subjects().filter(subject -> !events.changes(subject)))
        .sorted(Comparator.comparing(Subject::storedId))
        .toList();
  }

  /** The days that change and may have rows of their own. Live traffic has none. */
  List<RowKey.Count> ownDays(List<Subject> subjects, Rows totals) {
    List<RowKey.Count> keys = new ArrayList<>();
    for (Subject subject : subjects) {
      int firstInside = firstInside(totals.total(subject));
      days(subject)
          .forEach(
              day -> {
                if (day < firstInside) {
                  keys.add(RowKey.Count.day(subject, day));
                }
              });
    }
    return keys;
  }

  /**
   * @param stored has the subjects' totals and {@link #ownDays}
   */
  List<Store.Put> puts(List<Subject> subjects, Rows stored) {
    List<Store.Put> puts = new ArrayList<>(subjects.size());
    for (Subject subject : subjects) {
      Row.Count before = stored.total(subject);
      Row.LatestDay latest = putDays(before, stored, puts);
      Row.Count counted = applyTo(before);
      Row.Count after =
          new Row.Count(
              before.key(), counted.counts(), counted.baseline(), counted.tags(), latest, upTo);
      if (!after.holdsSameAs(before)) {
        puts.add(new Store.Put(after, !stored.has(before.key())));
      }
    }
    return puts;
  }

  /** Gives the day that stays inside the total. */
  private Row.@Nullable LatestDay putDays(Row.Count total, Rows stored, List<Store.Put> puts) {
    Row.LatestDay latest = total.latest();
    NavigableSet<Integer> days = days(total.key().subject());
    if (latest != null) {
      days.add(latest.day());
    }
    for (int day : days) {
      Row.Count before = stored.count(RowKey.Count.day(total.key().subject(), day));
      Row.Count after = applyTo(before);
      if (day == days.last() && day >= firstInside(total)) {
        return new Row.LatestDay(day, after.counts(), after.baseline());
      } else if (stored.has(before.key()) ? !after.holdsSameAs(before) : !after.isEmpty()) {
        puts.add(
            new Store.Put(
                new Row.Count(after.key(), after.counts(), after.baseline(), List.of(), upTo),
                !stored.has(before.key())));
      }
    }
    return null;
  }

  /** From this day on, the subject has no day with a row of its own. */
  private int firstInside(Row.Count total) {
    return total.latest() != null ? total.latest().day() : lastOwnDay + 1;
  }

  private NavigableSet<Integer> days(Subject subject) {
    NavigableSet<Integer> days = new TreeSet<>();
    corrections.forEachDay(subject, days::add);
    events.forEachDay(subject, days::add);
    return days;
  }

  private Row.Count applyTo(Row.Count row) {
    return events.applyTo(corrections.applyTo(row, upTo), upTo);
  }
}
