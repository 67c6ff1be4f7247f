package dev.tally.counter.live;

import com.google.common.collect.Lists;
import dev.tally.journal.BatchItem;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The likes that are not in the store yet. It stays whole when its windows retire. */
public final class UnflushedLikes {
  private final List<Window> windows;

  public UnflushedLikes(List<Window> windows) {
    this.windows = windows;
  }

  /** The newest likes below a place. */
  public List<Row.Liked> likes(
      Indexes.Side side, String subject, String kind, Place below, int limit) {
    PriorityQueue<Row.Liked> newest = new PriorityQueue<>(Comparator.comparing(Row.Liked::place));
    // Lists run newest first, so the heap is soon full and most pairs cost one comparison.
    for (Window window : Lists.reverse(windows)) {
      Consumer<WindowLikes.Step> offer =
          step -> {
            BatchItem.Wish wish = step.wish();
            Like.Held held = step.state().held();
            if (held != null
                && held.place().compareTo(below) < 0
                && (newest.size() < limit || held.place().compareTo(newest.element().place()) > 0)
                && held.kind().equals(kind)
                && step.equals(latest(windows, wish.pair()))) {
              newest.add((Row.Liked) wish.row(step.state(), window.number()));
              if (newest.size() > limit) {
                newest.remove();
              }
            }
          };
      window.likes().forEachOf(side, subject, offer);
    }
    return List.copyOf(newest);
  }

  /** A user's likes of every kind. */
  public List<Row.Liked> ofUser(String user) {
    List<Row.Liked> found = new ArrayList<>();
    for (Window window : windows) {
      window
          .likes()
          .forEachOf(
              Indexes.Side.USER,
              user,
              step -> {
                if (step.equals(latest(windows, step.wish().pair()))
                    && step.wish().row(step.state(), window.number()) instanceof Row.Liked like) {
                  found.add(like);
                }
              });
    }
    return found;
  }

  /** Whether an unflushed wish has ended or moved a stored like. */
  public boolean overrides(Row.Liked stored) {
    Like like = like(windows, stored.key());
    return like != null && !stored.held().equals(like.held());
  }

  static @Nullable Like like(List<Window> windows, RowKey.Pair key) {
    WindowLikes.Step step = latest(windows, key);
    return step == null ? null : step.state();
  }

  private static WindowLikes.@Nullable Step latest(List<Window> windows, RowKey.Pair key) {
    for (int i = windows.size() - 1; i >= 0; i--) {
      WindowLikes.Step step = windows.get(i).likes().latest(key);
      if (step != null) {
        return step;
      }
    }
    return null;
  }
}
