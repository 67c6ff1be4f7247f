package dev.tally.counter.flush;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import dev.tally.counter.live.RecentRules;
import dev.tally.counter.live.Rollup;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Measure;
import dev.tally.model.RowKey;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.StoredChoices;
import java.util.Set;

/**
 * How one flush changes the rows of counts: by its corrections, and then by its windows' events.
 */
final class RowChanges {
  private final Rollup corrections = new Rollup();
  private Rollup events = new Rollup().freeze();
  private long carried;
  private final RecentRules recentRules;

  RowChanges(RecentRules recentRules) {
    this.recentRules = recentRules;
  }

  RecentRules recentRules() {
    return recentRules;
  }

  /** A total's hours and heat, with the corrections so far. */
  Row.Recent recentOf(Row.Count stored) {
    return corrections.applyTo(stored.key().subject(), stored.recent(), recentRules);
  }

  Rollup corrections() {
    return corrections;
  }

  /** From now on rows have these events. A job must not see them. */
  void include(Rollup sealed) {
    events = sealed;
  }

  Row.Count applyTo(Row.Count stored) {
    return events.applyTo(corrections.applyTo(stored, 0), 0);
  }

  /**
   * @param stored has the rows {@link Rollup#including} the baseline's
   */
  void set(Edit.Baseline baseline, Rows stored) {
    Row.Count row = applyTo(stored.count(baseline.row()));
    Counts had = baseline.total() ? row.counts() : row.baseline();
    rebase(row.key(), Counts.of(baseline.counts()).minus(had.only(baseline.counts()::containsKey)));
    Rollup.including(row.key()).forEach(key -> lift(stored.count(key)));
  }

  /** Raises a row's baseline by its {@link Measure#shortfall}. */
  void lift(Row.Count stored) {
    Row.Count row = applyTo(stored);
    Set<Measure> measures =
        Sets.union(row.counts().measures().keySet(), row.baseline().measures().keySet());
    rebase(
        row.key(),
        Counts.of(
            Maps.asMap(
                measures,
                measure ->
                    measure.shortfall(row.counts().get(measure), row.baseline().get(measure)))));
  }

  private void rebase(RowKey.Count row, Counts change) {
    if (!change.isZero()) {
      corrections.rebase(row, change);
      carry(change);
    }
  }

  void carry(Counts added) {
    carried = LongMath.saturatedAdd(carried, added.reach());
  }

  /** What baselines add in this flush. */
  long carried() {
    return carried;
  }

  ChangedCounts finish(StoredChoices choices, int lastOwnDay, long upTo) {
    return new ChangedCounts(
        corrections.freeze(), events, new DerivedCounts(choices, recentRules), lastOwnDay, upTo);
  }
}
