package dev.tally.counter.live;

import dev.tally.journal.Entry;
import dev.tally.journal.Marks;
import dev.tally.model.Outcome;
import java.util.Iterator;

/** Applies a batch to the open window, an item at a time, reading outcomes from its report. */
public final class Fold {
  private final Window window;
  private final Iterator<Entry.Item> items;
  private final byte[] report;
  private final int keys;
  private int nextMark;

  Fold(Window window, Entry.Batch batch, byte[] report) {
    this.window = window;
    this.report = report;
    items = batch.items().iterator();
    keys = batch.keys();
    nextMark = 3 * batch.keys();
  }

  void finish() {
    while (items.hasNext()) {
      next();
    }
  }

  public Outcome next() {
    Entry.Item item = items.next();
    int key = item.key();
    if (key == Entry.Item.NO_KEY || report[2 * keys + key] == Marks.ABSENT) {
      return apply(item, true);
    }
    Outcome repeated = apply(item, false);
    for (int mark = key; mark < 3 * keys; mark += keys) {
      if (report[mark] == Marks.UNEXPECTED) {
        return Outcome.KEY_REUSED;
      }
    }
    return repeated;
  }

  private Outcome apply(Entry.Item item, boolean fresh) {
    if (item instanceof Entry.View view) {
      return view(view, fresh);
    } else if (item instanceof Entry.Wish wish) {
      return wish.isView()
          ? viewOnce(wish, fresh)
          : fresh ? window.wish(wish) : window.ignore(wish);
    } else if (!fresh) {
      return Outcome.DUPLICATE;
    }
    window.edit(((Entry.Edited) item).edit());
    return Outcome.EDITED;
  }

  private Outcome view(Entry.View view, boolean fresh) {
    boolean counted =
        fresh && (view.rule() != Entry.Rule.COOLDOWN || report[nextMark] != Marks.KEPT);
    if (view.rule() == Entry.Rule.NO_VIEWER) {
      window.view(view.content(), view.day(), counted, false, false);
    } else {
      visit(view.content(), view.day(), counted);
    }
    return counted ? Outcome.COUNTED : fresh ? Outcome.COOLDOWN : Outcome.DUPLICATE;
  }

  private Outcome viewOnce(Entry.Wish wish, boolean fresh) {
    visit(wish.content(), wish.day(), false);
    if (!fresh) {
      return Outcome.DUPLICATE;
    }
    return window.wish(wish).changed() ? Outcome.COUNTED : Outcome.COOLDOWN;
  }

  private void visit(String content, int day, boolean counted) {
    window.view(
        content,
        day,
        counted,
        report[nextMark] == Marks.ABSENT,
        report[nextMark + 1] == Marks.ABSENT);
    nextMark += 2;
  }
}
