package dev.tally.counter.live;

import dev.tally.journal.BatchItem;
import dev.tally.journal.BatchMarks;
import dev.tally.journal.Entry;
import dev.tally.model.Like;
import dev.tally.model.Outcome;
import java.util.Iterator;

/** Applies a batch to the open window, an item at a time, reading outcomes from its report. */
public final class Fold implements BatchItem.Visitor<Outcome> {
  private final Window window;
  private final PairFilter filter;
  private final Iterator<BatchItem> items;
  private final BatchMarks.Report report;
  private final long time;

  Fold(Window window, PairFilter filter, Entry.Batch batch, byte[] report) {
    this.window = window;
    this.filter = filter;
    this.report = new BatchMarks.Report(batch, report);
    items = batch.items().iterator();
    time = batch.time();
  }

  void finish() {
    while (items.hasNext()) {
      next();
    }
  }

  public Outcome next() {
    BatchItem item = items.next();
    Outcome outcome = item.accept(this);
    return !report.isNew(item.key()) && report.isReused(item.key()) ? Outcome.KEY_REUSED : outcome;
  }

  @Override
  public Outcome view(BatchItem.View view) {
    return judged(report.judge(view.key(), view.content(), view.day(), view.rule()));
  }

  @Override
  public Outcome judged(BatchItem.Judged view) {
    if (!report.isNew(view.key())) {
      return Outcome.DUPLICATE;
    }
    window
        .counts()
        .view(view.content(), view.day(), view.counted(), view.newToContent(), view.newToSpace());
    return view.counted() ? Outcome.COUNTED : Outcome.COOLDOWN;
  }

  @Override
  public Outcome wish(BatchItem.Wish wish) {
    filter.add(wish.pair());
    if (wish.hasViewMarks()) {
      return viewOnce(wish);
    } else if (report.isNew(wish.key())) {
      return window.wish(wish);
    }
    Like state = window.likes().before(wish);
    return Outcome.of(state, state);
  }

  private Outcome viewOnce(BatchItem.Wish wish) {
    if (judged(report.judge(wish.key(), wish.content(), wish.day(), BatchItem.Rule.ONCE))
        == Outcome.DUPLICATE) {
      return Outcome.DUPLICATE;
    }
    return window.wish(wish).changed() ? Outcome.COUNTED : Outcome.COOLDOWN;
  }

  @Override
  public Outcome edited(BatchItem.Edited edited) {
    if (!report.isNew(edited.key())) {
      return Outcome.DUPLICATE;
    }
    window.edit(edited.edit(), time, edited.rank());
    return Outcome.EDITED;
  }
}
