package dev.tally.counter.live;

import dev.tally.model.Counts;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.store.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What one window adds to one content, or to the space. */
public final class Increments {
  private static final int NO_DAY = Integer.MIN_VALUE;

  private long views;
  private long visitors;
  private long likes;

  /** Other kinds, and views that count once. */
  private Counts otherWishes = Counts.ZERO;

  /** Nearly all traffic is of one day, whose share is the rest, so only imports pay for a map. */
  private int firstDay = NO_DAY;

  private @Nullable Map<Integer, Counts> otherDays;

  public @Nullable List<String> tags;

  /** The head of this content's list in {@link WindowLikes}. */
  int latestWish = WindowLikes.NONE;

  /** Returns whether this is the first view of another day. */
  boolean addView(int day, boolean counted, boolean visitor) {
    views += counted ? 1 : 0;
    visitors += visitor ? 1 : 0;
    if (firstDay == day || firstDay == NO_DAY) {
      firstDay = day;
      return false;
    } else if (otherDays == null) {
      otherDays = new HashMap<>();
    }
    int known = otherDays.size();
    otherDays.merge(day, new Counts(counted ? 1 : 0, visitor ? 1 : 0, 0, Map.of()), Counts::plus);
    return otherDays.size() > known;
  }

  void addWished(String kind, boolean liked) {
    if (kind.equals(Counts.LIKE)) {
      likes += liked ? 1 : -1;
    } else {
      otherWishes = otherWishes.plus(Like.counts(kind, liked));
    }
  }

  /** The day of each row that its views or tags change. */
  public void forEachRow(IntConsumer each) {
    if (firstDay != NO_DAY || tags != null) {
      each.accept(RowKey.Count.ALL_TIME);
    }
    if (firstDay != NO_DAY) {
      each.accept(firstDay);
    }
    if (otherDays != null) {
      otherDays.keySet().forEach(each::accept);
    }
  }

  /** Views and visitors only: the flush derives each day's likes from the stored rows. */
  public Counts viewedOn(int day) {
    if (day != RowKey.Count.ALL_TIME && day != firstDay) {
      return otherDays == null ? Counts.ZERO : otherDays.getOrDefault(day, Counts.ZERO);
    }
    Counts all = new Counts(views, visitors, 0, Map.of());
    return day == RowKey.Count.ALL_TIME || otherDays == null
        ? all
        : otherDays.values().stream().reduce(all, Counts::minus);
  }

  Row.Count addTo(Row.Count row, long window) {
    Counts counts =
        row.counts().plus(new Counts(views, visitors, likes, Map.of())).plus(otherWishes);
    return new Row.Count(
        row.key(), counts, row.baseline(), tags != null ? tags : row.tags(), window);
  }
}
