package dev.tally.counter.live;

import static java.util.Objects.requireNonNullElse;

import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Moment;
import dev.tally.model.Period;
import dev.tally.store.Row;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How one subject's rows change. Its total changes by all that its days do, and more. */
public final class RowDelta {
  private long views;
  private long visitors;
  private long likes;
  private Counts others = Counts.ZERO;

  /** Nearly all traffic is of one period and quarter, whose share is the rest; few pay for maps. */
  private @Nullable Period first;

  private int firstQuarter = Moment.NO_QUARTER;
  private @Nullable Map<Period, Counts> later;
  private @Nullable Map<Integer, Counts> laterQuarters;
  private @Nullable Map<Period, Counts> baselines;

  /** Where trending differs from the hours: an unlike counts when its like did. */
  private @Nullable Map<Integer, Counts> heatShifts;

  private Edit.@Nullable Describe described;
  private Row.@Nullable Recent replacedRecent;

  /** Gives how many shares and measures it holds that it did not before. */
  int add(Period period, int quarter, Counts change) {
    boolean isFirst = first == null;
    int measures = others.others().size();
    return add(period, change)
        + addQuarter(isFirst, quarter, change)
        + others.others().size()
        - measures;
  }

  private int add(Period period, Counts change) {
    views += change.views();
    visitors += change.visitors();
    likes += change.likes();
    if (!change.others().isEmpty()) {
      others = others.plus(new Counts(0, 0, 0, change.others()));
    }
    if (first == null) {
      // Only once: each write of a reference into an old object is work for the garbage collector.
      first = period;
    }
    if (first.equals(period)) {
      return 0;
    }
    later = later == null ? new HashMap<>() : later;
    return merge(later, period, change);
  }

  private int addQuarter(boolean isFirst, int quarter, Counts change) {
    if (isFirst || firstQuarter == quarter) {
      firstQuarter = quarter;
      return 0;
    }
    laterQuarters = laterQuarters == null ? new HashMap<>() : laterQuarters;
    return merge(laterQuarters, quarter, change);
  }

  private static <K> int merge(Map<K, Counts> shares, K key, Counts change) {
    Counts before = shares.get(key);
    Counts after = before == null ? change : before.plus(change);
    shares.put(key, after);
    return after.others().size() - (before == null ? -1 : before.others().size());
  }

  /** Marks this much of a row's change as its baseline's. */
  void addBaseline(Period period, Counts change) {
    baselines = baselines == null ? new HashMap<>() : baselines;
    merge(baselines, period, change);
  }

  void shiftHeat(int quarter, Counts change) {
    heatShifts = heatShifts == null ? new HashMap<>() : heatShifts;
    merge(heatShifts, quarter, change);
  }

  void describe(Edit.Describe next) {
    described = described == null ? next : described.then(next);
  }

  /** In place of the stored hours and heat, and of all that was added to them so far. */
  void replaceRecent(Row.Recent recent) {
    replacedRecent = recent;
    firstQuarter = Moment.NO_QUARTER;
    laterQuarters = null;
    heatShifts = null;
  }

  /** Adds a window's events, which replace nothing. */
  void add(RowDelta next) {
    boolean isFirst = first == null;
    next.forEachPeriod(period -> add(period, next.share(period)));
    for (Map.Entry<Integer, Counts> share : next.quarters().entrySet()) {
      addQuarter(isFirst, share.getKey(), share.getValue());
      isFirst = false;
    }
    if (next.heatShifts != null) {
      next.heatShifts.forEach(this::shiftHeat);
    }
    if (next.described != null) {
      describe(next.described);
    }
  }

  /** Those in which something was added. */
  void forEachPeriod(Consumer<Period> each) {
    if (first != null) {
      each.accept(first);
    }
    if (later != null) {
      later.keySet().forEach(each);
    }
  }

  /** One of the subject's rows, as it is after this change, and without a total's past. */
  Row.Count applyTo(Row.Count row, long upTo) {
    Period period = row.key().period();
    boolean total = row.key().isTotal();
    return new Row.Count(
        row.key(),
        row.counts().plus(total ? total() : share(period)),
        baselines == null
            ? row.baseline()
            : row.baseline().plus(baselines.getOrDefault(period, Counts.ZERO)),
        total && described != null ? described.applyTo(row.description()) : row.description(),
        null,
        Row.Recent.NONE,
        upTo);
  }

  /** The subject's hours and heat, as they are after this change. */
  Row.Recent applyTo(Row.Recent stored, RecentRules rules) {
    Map<Integer, Counts> quarters = quarters();
    Map<Integer, Counts> heat = heatShifts == null ? quarters : new HashMap<>(quarters);
    if (heatShifts != null) {
      heatShifts.forEach((quarter, change) -> merge(heat, quarter, change));
    }
    return rules.add(requireNonNullElse(replacedRecent, stored), quarters, heat);
  }

  private Counts total() {
    return new Counts(views, visitors, likes, others.others());
  }

  private Counts share(Period period) {
    if (later == null) {
      return period.equals(first) ? total() : Counts.ZERO;
    }
    return period.equals(first) ? rest(later) : later.getOrDefault(period, Counts.ZERO);
  }

  private Map<Integer, Counts> quarters() {
    if (laterQuarters == null) {
      return first == null ? Map.of() : Map.of(firstQuarter, total());
    }
    Map<Integer, Counts> all = new HashMap<>(laterQuarters);
    all.put(firstQuarter, rest(laterQuarters));
    return all;
  }

  private Counts rest(Map<?, Counts> shares) {
    return shares.values().stream().reduce(total(), Counts::minus);
  }
}
