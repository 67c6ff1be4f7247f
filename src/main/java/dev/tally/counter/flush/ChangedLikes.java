package dev.tally.counter.flush;

import dev.tally.counter.live.Rollup;
import dev.tally.counter.live.WindowLikes;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The rows that some pairs' wishes lead to. They are worked out from the stored rows, not from the
 * live answers, so the stored count equals the likers whatever the journal has lost.
 *
 * @param vacated those that a like has moved out of, which must be written after the one it is in
 * @param miscounts what the windows counted wrongly; nearly always nothing
 */
record ChangedLikes(List<Store.Put> puts, List<Store.Put> vacated, List<Miscount> miscounts) {
  /** A wish that did not find its pair as the live answer had. */
  record Miscount(WindowLikes.Step live, Like before, Like after) {
    void correct(Rollup corrections) {
      corrections.wish(live.wish(), live.before(), live.state(), -1);
      corrections.wish(live.wish(), before, after, 1);
    }
  }

  /**
   * @param pairs each pair's steps, as they arrived
   * @param byJob the likes that this flush's job has changed before them
   */
  static ChangedLikes of(
      List<List<WindowLikes.Step>> pairs,
      Rows stored,
      Map<RowKey.Pair, Row.Pair> byJob,
      long upTo) {
    ChangedLikes changed =
        new ChangedLikes(new ArrayList<>(pairs.size()), new ArrayList<>(), new ArrayList<>());
    for (List<WindowLikes.Step> steps : pairs) {
      RowKey.Pair key = steps.get(0).wish().pair();
      Like before = byJob.getOrDefault(key, stored.pair(key)).like();
      Like like = before;
      boolean vacated = false;
      for (WindowLikes.Step step : steps) {
        Like next = step.wish().applyTo(like, step.arrival());
        if (!like.equals(step.before())) {
          changed.miscounts.add(new Miscount(step, like, next));
        }
        vacated |= step.wish().moved() != null && !step.wish().liked();
        like = next;
      }
      if (byJob.containsKey(key) || !like.equals(before)) {
        (vacated ? changed.vacated : changed.puts)
            .add(new Store.Put(steps.get(0).wish().row(like, upTo), !stored.has(key)));
      }
    }
    return changed;
  }
}
