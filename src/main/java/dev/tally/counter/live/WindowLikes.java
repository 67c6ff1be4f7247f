package dev.tally.counter.live;

import static java.util.Objects.requireNonNull;

import dev.tally.journal.Entry;
import dev.tally.model.Like;
import dev.tally.model.Outcome;
import dev.tally.model.RowKey;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One window's wishes, numbered from 1 as they arrived, each with its pair's state after it.
 *
 * <p>They are found and linked by number. References from long-lived maps would cost the garbage
 * collector a tenth of a like's time.
 */
public final class WindowLikes {
  static final int NONE = 0;

  /** Far more wishes than the backlog admits, so arrivals of different windows never meet. */
  private static final int ARRIVAL_BITS = 26;

  /**
   * @param opens whether it is its pair's first in this window
   */
  public record Step(Entry.Wish wish, long arrival, boolean opens, Like state) {}

  private final long window;
  private final List<Step> steps = new ArrayList<>();
  private final Long2IntOpenHashMap latestOfPair = new Long2IntOpenHashMap();

  /** By the hash of the id, so a list may hold other users too. */
  private final Int2IntOpenHashMap latestOfUser = new Int2IntOpenHashMap();

  /** For each wish that opens a pair, the one before it in its content's list and its user's. */
  private final IntArrayList earlier = new IntArrayList();

  WindowLikes(long window) {
    this.window = window;
  }

  /** Applies the wish, which becomes the latest of its content. */
  Outcome add(Entry.Wish wish, Increments content) {
    int number = steps.size() + 1;
    long arrival = (window << ARRIVAL_BITS) + steps.size();
    int previous = latestOfPair.put(slot(wish.pair()), number);
    Like before = previous == NONE ? wish.prior() : step(previous).state();
    Like after = wish.applyTo(before, arrival);
    steps.add(new Step(wish, arrival, previous == NONE, after));
    if (previous == NONE) {
      earlier.add(content.latestWish);
      earlier.add(latestOfUser.put(wish.user().hashCode(), number));
      content.latestWish = number;
    } else {
      earlier.add(NONE);
      earlier.add(NONE);
    }
    return Outcome.of(before, after);
  }

  /** The pair's latest step, if it has one. */
  @Nullable Step latest(RowKey.Pair pair) {
    int number = latestOfPair.get(slot(pair));
    return number == NONE ? null : step(number);
  }

  /** The latest step of each of the content's pairs, roughly newest first. */
  void forEachOf(Increments content, Consumer<Step> each) {
    walk(content.latestWish, 0, each);
  }

  /** The same for a user. */
  void forEachOf(String user, Consumer<Step> each) {
    walk(
        latestOfUser.get(user.hashCode()),
        1,
        step -> {
          if (step.wish().user().equals(user)) {
            each.accept(step);
          }
        });
  }

  List<Step> steps() {
    return steps;
  }

  /** Each pair's steps as they arrived, and the pairs in the stores' order. */
  public static List<List<Step>> byPair(List<Window> windows) {
    // The key is copied out, so that the sort follows no references. It is stable.
    record Keyed(long high, long low, Step step) {}
    List<Step> sorted =
        windows.stream()
            .flatMap(window -> window.wishes.steps.stream())
            .map(step -> new Keyed(step.wish().pair().high(), step.wish().pair().low(), step))
            .sorted(
                (a, b) ->
                    a.high() != b.high()
                        ? Long.compareUnsigned(a.high(), b.high())
                        : Long.compareUnsigned(a.low(), b.low()))
            .map(Keyed::step)
            .toList();
    List<List<Step>> byPair = new ArrayList<>(sorted.size());
    for (int first = 0, end = 0; first < sorted.size(); first = end) {
      RowKey.Pair pair = sorted.get(first).wish().pair();
      while (end < sorted.size() && sorted.get(end).wish().pair().equals(pair)) {
        end++;
      }
      byPair.add(sorted.subList(first, end));
    }
    return byPair;
  }

  private void walk(int first, int list, Consumer<Step> each) {
    for (int number = first; number != NONE; number = earlier.getInt(2 * (number - 1) + list)) {
      each.accept(requireNonNull(latest(step(number).wish().pair())));
    }
  }

  /** Half of a pair's hash; should two pairs ever share that, the next free number. */
  private long slot(RowKey.Pair pair) {
    for (long slot = pair.high(); ; slot++) {
      int number = latestOfPair.get(slot);
      if (number == NONE || step(number).wish().pair().equals(pair)) {
        return slot;
      }
    }
  }

  private Step step(int number) {
    return steps.get(number - 1);
  }
}
