package dev.tally.counter.flush;

import com.google.common.collect.Maps;
import dev.tally.counter.live.RecentRules;
import dev.tally.model.Counts;
import dev.tally.model.Measure;
import dev.tally.model.Moment;
import dev.tally.model.Space;
import dev.tally.store.Hours;
import dev.tally.store.StoredChoices;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Adds to a row's counts what the stores rank by: the scores of choices, and recent falls. */
record DerivedCounts(StoredChoices choices, RecentRules recent) {
  Counts ofDay(Counts counts) {
    return choices.withScores(counts);
  }

  /**
   * @param counts with the falls that were stored
   * @param lowered the measures that a baseline has lowered on a recent day
   */
  Counts ofContent(Counts counts, Hours hours, Set<Measure> lowered) {
    Counts scored = choices.withScores(counts);
    if (hours.equals(Hours.NONE)) {
      return scored;
    }
    Map<Measure, Long> falls = new HashMap<>();
    if (!counts.others().isEmpty()) {
      falls.putAll(Maps.filterKeys(counts.others(), each -> each.type() == Measure.Type.FALL));
    }
    for (Hours.Hour hour : hours.list()) {
      for (Measure measure : belowZero(hour.counts())) {
        falls.merge(measure.fall(), (long) hour.first(), Math::max);
      }
    }
    lowered.forEach(measure -> falls.put(measure.fall(), (long) Moment.quarterOf(recent.now())));
    falls.values().removeIf(quarter -> quarter < recent.firstKept());
    return falls.isEmpty() ? scored : scored.plus(Counts.of(falls));
  }

  /** Scores included. */
  Set<Measure> belowZero(Counts change) {
    return change.views() >= 0
            && change.likes() >= 0
            && change.others().isEmpty()
            && choices.all().isEmpty()
        ? Set.of()
        : Maps.filterValues(choices.withScores(change).measures(), count -> count < 0).keySet();
  }

  boolean isRecent(int day) {
    return day >= Space.dayOf(Moment.startOf(recent.firstKept()).toEpochMilli(), recent.zone());
  }
}
