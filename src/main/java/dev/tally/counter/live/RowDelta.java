package dev.tally.counter.live;

import dev.tally.model.Counts;
import dev.tally.model.Period;
import dev.tally.store.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How one subject's rows change. Its total changes by all that its days do, and more. */
public final class RowDelta {
  private long views;
  private long visitors;
  private long likes;
  private Counts others = Counts.ZERO;

  /** Nearly all traffic is of one period, whose share is the rest, so few pay for the map. */
  private @Nullable Period first;

  private @Nullable Map<Period, Counts> later;
  private @Nullable Map<Period, Counts> baselines;
  private @Nullable List<String> tags;

  /** Gives how many rows it changes that it did not before. */
  int add(Period period, Counts change) {
    views += change.views();
    visitors += change.visitors();
    likes += change.likes();
    if (!change.others().isEmpty()) {
      others = others.plus(new Counts(0, 0, 0, change.others()));
    }
    if (first == null || first.equals(period)) {
      first = period;
      return 0;
    }
    later = later == null ? new HashMap<>() : later;
    int known = later.size();
    later.merge(period, change, Counts::plus);
    return later.size() - known;
  }

  /** Marks this much of a row's change as its baseline's. */
  void addBaseline(Period period, Counts change) {
    baselines = baselines == null ? new HashMap<>() : baselines;
    baselines.merge(period, change, Counts::plus);
  }

  void setTags(List<String> replacing) {
    tags = replacing;
  }

  void add(RowDelta next) {
    next.forEachPeriod(period -> add(period, next.share(period)));
    if (next.baselines != null) {
      next.baselines.forEach(this::addBaseline);
    }
    tags = next.tags != null ? next.tags : tags;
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

  /** One of the subject's rows, as it is after this change, and without a total's latest day. */
  Row.Count applyTo(Row.Count row, long upTo) {
    Period period = row.key().period();
    boolean total = row.key().isTotal();
    return new Row.Count(
        row.key(),
        row.counts().plus(total ? total() : share(period)),
        baselines == null
            ? row.baseline()
            : row.baseline().plus(baselines.getOrDefault(period, Counts.ZERO)),
        total && tags != null ? tags : row.tags(),
        upTo);
  }

  private Counts total() {
    return new Counts(views, visitors, likes, others.others());
  }

  private Counts share(Period period) {
    if (later == null) {
      return period.equals(first) ? total() : Counts.ZERO;
    }
    return period.equals(first)
        ? later.values().stream().reduce(total(), Counts::minus)
        : later.getOrDefault(period, Counts.ZERO);
  }
}
