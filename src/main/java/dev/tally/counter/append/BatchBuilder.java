package dev.tally.counter.append;

import static java.util.Objects.requireNonNull;

import dev.tally.counter.live.Fold;
import dev.tally.counter.live.Windows;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.journal.Marks;
import dev.tally.model.Cooldown;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Like;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns writes into one entry and the marks that go with it. {@link Fold} reads the result. */
final class BatchBuilder {
  private static final long DAY_MILLIS = 86_400_000;

  private final Space space;
  private final Secret secret;
  private final Windows windows;
  private final long now;
  private final int today;
  private final long cooldownMillis;
  private final Marks marks;
  private final List<Entry.Item> items;
  private final int keys;
  private int nextKey;
  private Journal.Fence fence = Journal.Fence.IGNORE;
  private int tableDay = Integer.MIN_VALUE;
  private String table = "";

  BatchBuilder(Space space, Secret secret, Windows windows, long now, List<Write> writes) {
    this.space = space;
    this.secret = secret;
    this.windows = windows;
    this.now = now;
    today = space.dayOf(now);
    cooldownMillis =
        space.cooldown() instanceof Cooldown.After after ? after.duration().toMillis() : 0;
    int size = writes.stream().mapToInt(Write::size).sum();
    marks = new Marks(now + DAY_MILLIS, 2 * size);
    items = new ArrayList<>(size);
    keys = markKeys(writes);
    writes.forEach(this::add);
  }

  Entry.Batch batch() {
    return new Entry.Batch(now, keys, items);
  }

  Marks marks() {
    return marks;
  }

  Journal.Fence fence() {
    return fence;
  }

  /** A key is new if no table has it. Tomorrow's is tested as well: clocks differ at midnight. */
  private int markKeys(List<Write> writes) {
    record Key(long hash, int fingerprint) {}
    List<Key> all = new ArrayList<>();
    for (Write write : writes) {
      if (write.key != null) {
        all.add(new Key(secret.key(write.key), Marks.ANY));
        continue;
      }
      for (Event event : write.events) {
        if (event.key() != null) {
          all.add(new Key(secret.key(event.key()), fingerprint(event)));
        }
      }
    }
    if (all.isEmpty()) {
      return 0;
    }
    long day = Math.floorDiv(now, DAY_MILLIS);
    for (long tested : new long[] {day - 1, day + 1, day}) {
      String keyTable = "keys:" + tested;
      for (Key key : all) {
        int gate = tested == day - 1 ? Marks.NOTHING : marks.size() - all.size();
        int value = tested == day ? key.fingerprint() : Marks.NOTHING;
        marks.add(keyTable, key.hash(), value, Marks.expecting(key.fingerprint()), gate);
      }
    }
    return all.size();
  }

  /** Above {@link Marks#ANY}. */
  private int fingerprint(Event event) {
    return 1 + Math.floorMod(secret.key(event.identity()), Integer.MAX_VALUE);
  }

  private void add(Write write) {
    write.hash(secret);
    int shared = write.key != null ? nextKey++ : Entry.Item.NO_KEY;
    for (int i = 0; i < write.events.size(); i++) {
      Event event = write.events.get(i);
      int key = write.key == null && event.key() != null ? nextKey++ : shared;
      Write.Pairing pairing = write.pairings.isEmpty() ? null : write.pairings.get(i);
      if (event instanceof Event.View view) {
        addView(view, key, pairing, write, i);
      } else if (event instanceof Event.Wish wish) {
        addWish(wish, key, requireNonNull(pairing), write);
      }
    }
    for (Edit edit : write.edits) {
      items.add(new Entry.Edited(shared, edit));
      // A baseline was admitted for the room that this node knew of.
      if (edit instanceof Edit.Job || edit instanceof Edit.Baseline) {
        fence = Journal.Fence.RAISE;
      }
    }
  }

  private void addView(
      Event.View view, int key, Write.@Nullable Pairing once, Write write, int index) {
    long at = view.at() == Event.UNDATED ? now : view.at();
    int day = dayOf(at);
    if (view.viewer() == null) {
      items.add(new Entry.View(key, view.content(), day, Entry.Rule.NO_VIEWER));
      return;
    }
    if (day != tableDay) {
      tableDay = day;
      table = "views:" + day;
    }
    // Measured from two days before, a time of this day fits an int and stays above any cooldown.
    int time = (int) (at - (day - 2) * DAY_MILLIS);
    int floor = cooldownMillis == 0 ? Marks.NOTHING : (int) (time - cooldownMillis);
    int gate = key == Entry.Item.NO_KEY ? Marks.NOTHING : 2 * keys + key;
    marks.add(table, write.viewField(index), time, floor, gate);
    marks.add(table, write.viewerField(index), time, floor, gate);
    if (once != null) {
      Like prior = prior(once, write);
      items.add(
          new Entry.Wish(
              key,
              view.content(),
              day,
              once.pair(),
              once.user(),
              Like.VIEWED,
              true,
              0,
              false,
              prior));
    } else {
      items.add(
          new Entry.View(
              key,
              view.content(),
              day,
              cooldownMillis == 0 ? Entry.Rule.ALWAYS : Entry.Rule.COOLDOWN));
    }
  }

  private void addWish(Event.Wish wish, int key, Write.Pairing pairing, Write write) {
    boolean dated = wish.at() != Event.UNDATED;
    long at = dated ? wish.at() : now;
    Like prior = prior(pairing, write);
    items.add(
        new Entry.Wish(
            key,
            wish.content(),
            dayOf(at),
            pairing.pair(),
            wish.user(),
            wish.kind(),
            wish.liked(),
            at,
            dated,
            prior));
  }

  /** Right only if no window is sealed before the batch lands, so the batch respects fences. */
  private Like prior(Write.Pairing pairing, Write write) {
    if (fence == Journal.Fence.IGNORE) {
      fence = Journal.Fence.RESPECT;
    }
    Like unflushed = windows.like(pairing.pair());
    return unflushed != null ? unflushed : requireNonNull(write.priors).rows().like(pairing.pair());
  }

  private int dayOf(long at) {
    return at == now ? today : space.dayOf(at);
  }
}
