package dev.tally.counter.flush;

import dev.tally.counter.live.Rollup;
import dev.tally.model.Measure;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.model.Trending;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the rows of counts that a flush writes, and which day lies in each total. It never
 * changes, so any thread may use it.
 */
record ChangedCounts(
    Rollup corrections, Rollup events, DerivedCounts derived, int lastOwnDay, long upTo) {
  /** The total of a content that had or has tags. */
  record Tagged(Row.Count before, Row.Count after) {}

  record Page(List<Store.Put> puts, List<Tagged> tagged) {}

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
  Page page(List<Subject> subjects, Rows stored) {
    Page page = new Page(new ArrayList<>(subjects.size()), new ArrayList<>());
    Set<Measure> lowered = new HashSet<>();
    for (Subject subject : subjects) {
      lowered.clear();
      Row.Count before = stored.total(subject);
      Row.Count after = total(before, putDays(before, stored, page.puts(), lowered), lowered);
      if (!after.holdsSameAs(before)) {
        page.puts().add(new Store.Put(after, !stored.has(before.key())));
      }
      if (!before.description().tags().isEmpty() || !after.description().tags().isEmpty()) {
        page.tagged().add(new Tagged(before, after));
      }
    }
    return page;
  }

  private Row.Count total(Row.Count before, Row.@Nullable LatestDay latest, Set<Measure> lowered) {
    Subject subject = before.key().subject();
    Row.Count counted = applyTo(before);
    Row.Recent recent =
        events.applyTo(
            subject,
            corrections.applyTo(subject, before.recent(), derived.recent()),
            derived.recent());
    boolean ranked = !subject.equals(Subject.SPACE);
    return new Row.Count(
        before.key(),
        ranked
            ? derived.ofContent(counted.counts(), recent.hours(), lowered)
            : derived.ofDay(counted.counts()),
        counted.baseline(),
        counted.description(),
        latest,
        ranked ? recent : new Row.Recent(recent.hours(), Trending.COLD),
        upTo);
  }

  /** Gives the day that stays inside the total. */
  private Row.@Nullable LatestDay putDays(
      Row.Count total, Rows stored, List<Store.Put> puts, Set<Measure> lowered) {
    Row.LatestDay latest = total.latest();
    NavigableSet<Integer> days = days(total.key().subject());
    if (latest != null) {
      days.add(latest.day());
    }
    for (int day : days) {
      Row.Count before = stored.count(RowKey.Count.day(total.key().subject(), day));
      Row.Count counted = applyTo(before);
      Row.Count after =
          new Row.Count(before.key(), derived.ofDay(counted.counts()), counted.baseline(), upTo);
      if (!after.baseline().isZero() && derived.isRecent(day)) {
        lowered.addAll(derived.belowZero(after.baseline()));
      }
      if (day == days.last() && day >= firstInside(total)) {
        return new Row.LatestDay(day, after.counts(), after.baseline());
      } else if (stored.has(before.key()) ? !after.holdsSameAs(before) : !after.isEmpty()) {
        puts.add(new Store.Put(after, !stored.has(before.key())));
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
