package dev.tally.counter.flush;

import dev.tally.counter.live.WindowLikes;
import dev.tally.journal.BatchItem;
import dev.tally.model.Counts;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * The rows that some pairs' wishes lead to. They are worked out from the stored rows, not from the
 * live answers, so the stored count equals the likers whatever the journal has lost.
 *
 * @param miscounts what the windows counted wrongly; nearly always nothing
 * @param asLive whether every wish found its pair as the live answer had
 */
record ChangedLikes(List<Store.Put> puts, List<Miscount> miscounts, boolean asLive) {
  record Miscount(String content, int day, Counts correction) {}

  /**
   * @param pairs each pair's steps, as they arrived
   * @param byJob the likes that this flush's job has changed before them
   */
  static ChangedLikes of(
      List<List<WindowLikes.Step>> pairs,
      Rows stored,
      Map<RowKey.Pair, Row.Pair> byJob,
      long upTo) {
    List<Store.Put> puts = new ArrayList<>(pairs.size());
    List<Miscount> miscounts = new ArrayList<>();
    boolean asLive = true;
    for (List<WindowLikes.Step> steps : pairs) {
      RowKey.Pair key = steps.get(0).wish().pair();
      Row.Pair before = byJob.getOrDefault(key, stored.pair(key));
      Like like = before.like();
      OptionalInt day = before.day();
      for (WindowLikes.Step step : steps) {
        BatchItem.Wish wish = step.wish();
        Like next = wish.applyTo(like, step.arrival());
        if (!like.equals(step.before())) {
          asLive = false;
          miscounts.add(
              new Miscount(
                  wish.content(),
                  wish.day(),
                  next.change(wish.kind(), like)
                      .minus(step.state().change(wish.kind(), step.before()))));
        }
        day = next.liked() == like.liked() ? day : OptionalInt.of(wish.day());
        like = next;
      }
      if (byJob.containsKey(key) || !like.equals(before.like())) {
        puts.add(new Store.Put(steps.get(0).wish().row(like, day, upTo), !stored.has(key)));
      }
    }
    return new ChangedLikes(puts, miscounts, asLive);
  }
}
