package dev.tally.counter.live;

import static java.util.Objects.requireNonNull;

import dev.tally.journal.BatchItem;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Indexes;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One window's wishes, numbered from 1 as they arrived, each with its pair's state after it.
 *
 * <p>They are found and linked by number. With references from long-lived maps, the garbage
 * collector's pauses make the slowest likes three times as slow.
 */
public final class WindowLikes {
  private static final int NONE = 0;
  private static final int ARRIVALS_PER_STRETCH = 1 << 15;

  /**
   * @param isNewPair whether its pair surely had no row and no wish; see {@link Windows#newPairs}
   */
  public record Step(
      BatchItem.Wish wish, long arrival, Like before, Like state, boolean isNewPair) {}

  /** For each content, or each user, a list of the wishes that first named its pairs. */
  private final class Chains {
    private final Function<BatchItem.Wish, String> subjectOf;

    /** By the hash of the id, so a list may hold other subjects too. */
    private final Int2IntOpenHashMap last = new Int2IntOpenHashMap();

    private final IntArrayList earlier = new IntArrayList();

    Chains(Function<BatchItem.Wish, String> subjectOf) {
      this.subjectOf = subjectOf;
    }

    void add(BatchItem.Wish wish, boolean first) {
      earlier.add(first ? last.put(subjectOf.apply(wish).hashCode(), earlier.size() + 1) : NONE);
    }

    void walk(String subject, Consumer<Step> each) {
      for (int number = last.get(subject.hashCode());
          number != NONE;
          number = earlier.getInt(number - 1)) {
        if (subjectOf.apply(step(number).wish()).equals(subject)) {
          each.accept(requireNonNull(latest(step(number).wish().pair())));
        }
      }
    }
  }

  private final long window;
  private final List<Step> steps = new ArrayList<>();
  private final Long2IntOpenHashMap latestOfPair = new Long2IntOpenHashMap();
  private final Chains byContent = new Chains(BatchItem.Wish::content);
  private final Chains byUser = new Chains(BatchItem.Wish::user);

  WindowLikes(long window) {
    this.window = window;
  }

  long nextArrival() {
    return Place.firstArrival(window) + steps.size();
  }

  Step add(BatchItem.Wish wish, boolean isNewPair) {
    long arrival = nextArrival();
    int previous = latestOfPair.put(slot(wish.pair()), steps.size() + 1);
    Like before = previous == NONE ? wish.prior() : step(previous).state();
    Step step = new Step(wish, arrival, before, wish.applyTo(before, arrival), isNewPair);
    steps.add(step);
    byContent.add(wish, previous == NONE);
    byUser.add(wish, previous == NONE);
    return step;
  }

  /** The state that this wish would find. */
  Like before(BatchItem.Wish wish) {
    Step latest = latest(wish.pair());
    return latest != null ? latest.state() : wish.prior();
  }

  /** The pair's latest step, if it has one. */
  @Nullable Step latest(RowKey.Pair pair) {
    int number = latestOfPair.get(slot(pair));
    return number == NONE ? null : step(number);
  }

  /** The latest step of each pair of a content or a user, roughly newest first. */
  void forEachOf(Indexes.Side side, String subject, Consumer<Step> each) {
    (side == Indexes.Side.USER ? byUser : byContent).walk(subject, each);
  }

  List<Step> steps() {
    return steps;
  }

  /**
   * Each pair's steps as they arrived. The pairs are in the stores' order within each stretch of
   * arrivals. So a content's likes are stored close together, which spares a job most writes of
   * pages.
   */
  public static List<List<Step>> byPair(List<Window> windows) {
    // The key is copied out, so that the sort follows no references. It is stable.
    record Keyed(long high, long low, Step step) {}
    List<Step> sorted =
        windows.stream()
            .flatMap(window -> window.likes().steps.stream())
            .map(step -> new Keyed(step.wish().pair().high(), step.wish().pair().low(), step))
            .sorted(
                (a, b) ->
                    a.high() != b.high()
                        ? Long.compareUnsigned(a.high(), b.high())
                        : Long.compareUnsigned(a.low(), b.low()))
            .map(Keyed::step)
            .toList();
    Map<Long, List<List<Step>>> stretches = new TreeMap<>();
    for (int first = 0, end = 0; first < sorted.size(); first = end) {
      RowKey.Pair pair = sorted.get(first).wish().pair();
      while (end < sorted.size() && sorted.get(end).wish().pair().equals(pair)) {
        end++;
      }
      stretches
          .computeIfAbsent(
              sorted.get(first).arrival() / ARRIVALS_PER_STRETCH, stretch -> new ArrayList<>())
          .add(sorted.subList(first, end));
    }
    return stretches.values().stream().flatMap(List::stream).toList();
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
