package dev.tally.counter;

import com.google.common.collect.Lists;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.Row;
import dev.tally.model.RowKey;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The likes that are not in the store yet. It stays whole when its windows retire. */
public final class Unflushed {
  private final List<Window> windows;

  Unflushed(List<Window> windows) {
    this.windows = windows;
  }

  /** The newest likes below a place. */
  public List<Row.Liked> likes(
      Indexes.Side side, String subject, String kind, Place below, int limit) {
    PriorityQueue<Row.Liked> newest = new PriorityQueue<>(Comparator.comparing(Row.Liked::place));
    // Lists run newest first, so the heap is soon full and most pairs cost one comparison.
    for (Window window : Lists.reverse(windows)) {
      for (Window.Pair pair = first(window, side, subject);
          pair != null;
          pair = side == Indexes.Side.USER ? pair.nextOfUser : pair.nextOfContent) {
        Entry.Wish wish = pair.first.wish;
        Place place = pair.state.place();
        if (place != null
            && place.compareTo(below) < 0
            && (newest.size() < limit || place.compareTo(newest.element().place()) > 0)
            && wish.kind().equals(kind)
            && latest(windows, wish.pair()) == pair) {
          newest.add(
              new Row.Liked(
                  wish.pair(),
                  wish.content(),
                  wish.user(),
                  kind,
                  place,
                  pair.state.wishedAt(),
                  window.number));
          if (newest.size() > limit) {
            newest.remove();
          }
        }
      }
    }
    return List.copyOf(newest);
  }

  /** Whether an unflushed wish has ended or moved a stored like. */
  public boolean overrides(Row.Liked stored) {
    Like like = like(windows, stored.key());
    return like != null && !stored.place().equals(like.place());
  }

  static @Nullable Like like(List<Window> windows, RowKey.Pair key) {
    Window.Pair pair = latest(windows, key);
    return pair == null ? null : pair.state;
  }

  private static Window.@Nullable Pair latest(List<Window> windows, RowKey.Pair key) {
    for (int i = windows.size() - 1; i >= 0; i--) {
      Window.Pair pair = windows.get(i).pairs.get(key);
      if (pair != null) {
        return pair;
      }
    }
    return null;
  }

  private static Window.@Nullable Pair first(Window window, Indexes.Side side, String subject) {
    if (side == Indexes.Side.USER) {
      return window.pairsByUser.get(subject);
    }
    Increments content = window.contents.get(subject);
    return content == null ? null : content.pairs;
  }
}
