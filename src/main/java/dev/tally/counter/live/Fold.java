package dev.tally.counter.live;

import static java.util.Objects.requireNonNull;

import dev.tally.journal.BatchItem;
import dev.tally.journal.BatchMarks;
import dev.tally.journal.Entry;
import dev.tally.model.Like;
import dev.tally.model.Outcome;
import dev.tally.model.Place;
import java.util.BitSet;
import java.util.Iterator;

/** Applies a batch to the open window, an item at a time, reading outcomes from its report. */
public final class Fold implements BatchItem.Visitor<Effect> {
  private static final Effect COUNTED = Effect.of(Outcome.COUNTED);
  private static final Effect COOLDOWN = Effect.of(Outcome.COOLDOWN);
  private static final Effect DUPLICATE = Effect.of(Outcome.DUPLICATE);

  private final Window window;
  private final KnownRows known;
  private final Iterator<BatchItem> items;
  private final BatchMarks.Report report;
  private final long time;
  private final BitSet yielded = new BitSet();
  private int index = -1;

  private Outcome last = Outcome.EDITED;

  Fold(Window window, KnownRows known, Entry.Batch batch, byte[] report) {
    this.window = window;
    this.known = known;
    this.report = new BatchMarks.Report(batch, report);
    items = batch.items().iterator();
    time = batch.time();
  }

  void finish() {
    while (items.hasNext()) {
      next();
    }
  }

  /**
   * The wishes so far, by index, that gave way to another like. Were one appended again, it might
   * come before that like and undo it.
   */
  public BitSet yielded() {
    return yielded;
  }

  public Effect next() {
    BatchItem item = items.next();
    index++;
    Effect effect = item.accept(this);
    last = effect.outcome();
    return !report.isNew(item.key()) && report.isReused(item.key())
        ? Effect.of(Outcome.KEY_REUSED)
        : effect;
  }

  @Override
  public Effect view(BatchItem.View view) {
    return judged(report.judge(view.key(), view.content(), view.when(), view.rule()));
  }

  @Override
  public Effect judged(BatchItem.Judged view) {
    if (!report.isNew(view.key())) {
      return DUPLICATE;
    }
    window.counts().view(view);
    return view.counted() ? COUNTED : COOLDOWN;
  }

  @Override
  public Effect wish(BatchItem.Wish wish) {
    boolean isNewPair = known.wished(wish.pair());
    if (wish.hasViewMarks()) {
      return viewOnce(wish, isNewPair);
    } else if (report.isNew(wish.key())) {
      return apply(wish, isNewPair);
    }
    Like state = window.likes().before(wish);
    return Effect.of(wish.kind(), state, state);
  }

  private Effect apply(BatchItem.Wish wish, boolean isNewPair) {
    boolean first = wish.rank() == Like.ON_ARRIVAL;
    // Another node may have ended the like since its move was made.
    boolean arrives = wish.moved() != null && wish.liked();
    boolean gone = first && arrives && last != Outcome.UNLIKED;
    WindowLikes.Step step =
        window.wish(
            gone ? wish.voided() : arrives && !first ? withOwnNumber(wish) : wish, isNewPair);
    boolean gaveWay =
        step.before().held() != null
            && (arrives || (!wish.liked() && !step.before().holds(wish.kind())));
    if (gone || (first && gaveWay)) {
      yielded.set(index);
    }
    return Effect.of(step);
  }

  /**
   * For a move that is appended again. Its like's number may be another's by now: if the journal
   * lost the like too, or if its first user has liked again. Lists are paged by that number.
   */
  private BatchItem.Wish withOwnNumber(BatchItem.Wish move) {
    boolean stored =
        requireNonNull(move.moved()).place().arrival() < Place.firstArrival(window.number());
    return stored && last == Outcome.UNLIKED ? move : move.renumbered(window.likes().nextArrival());
  }

  private Effect viewOnce(BatchItem.Wish wish, boolean isNewPair) {
    if (judged(report.judge(wish.key(), wish.content(), wish.when(), BatchItem.Rule.ONCE))
        .equals(DUPLICATE)) {
      return DUPLICATE;
    }
    return Effect.of(window.wish(wish, isNewPair)).outcome().changed() ? COUNTED : COOLDOWN;
  }

  @Override
  public Effect add(BatchItem.Add add) {
    if (!report.isNew(add.key())) {
      return DUPLICATE;
    }
    window.add(add);
    return COUNTED;
  }

  @Override
  public Effect edited(BatchItem.Edited edited) {
    if (!report.isNew(edited.key())) {
      return DUPLICATE;
    }
    window.edit(edited.edit(), time, edited.rank());
    return Effect.of(Outcome.EDITED);
  }
}
