package dev.tally.counter.append;

import static java.util.Objects.requireNonNull;

import dev.tally.counter.live.Windows;
import dev.tally.journal.BatchItem;
import dev.tally.journal.BatchMarks;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.journal.Marks;
import dev.tally.model.Cooldown;
import dev.tally.model.Event;
import dev.tally.model.Like;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns writes into one entry and the marks that go with it. {@link Fold} reads the result. */
final class BatchBuilder {
  record Built(Entry.Batch entry, Marks marks, Journal.Fence fence) {}

  private final Space space;
  private final Secret secret;
  private final Windows windows;
  private final long now;
  private final int today;
  private final long cooldownMillis;
  private final BatchMarks marks;
  private final List<BatchItem> items;
  private int keys;
  private Journal.Fence fence = Journal.Fence.RESPECT;

  private BatchBuilder(
      Space space, Secret secret, Windows windows, long now, List<QueuedWrite> writes) {
    this.space = space;
    this.secret = secret;
    this.windows = windows;
    this.now = now;
    today = space.dayOf(now);
    cooldownMillis =
        space.cooldown() instanceof Cooldown.After after ? after.duration().toMillis() : 0;
    int size = writes.stream().mapToInt(queued -> queued.write().size()).sum();
    marks = new BatchMarks(now, keysOf(writes), size);
    items = new ArrayList<>(size);
  }

  /**
   * Its priors and its number are right only if it lands before the next fence, so it respects
   * that.
   */
  static Built build(
      Space space,
      Secret secret,
      Windows windows,
      SentBatches sent,
      long now,
      List<QueuedWrite> writes) {
    BatchBuilder builder = new BatchBuilder(space, secret, windows, now, writes);
    writes.forEach(builder::add);
    return new Built(
        new Entry.Batch(sent.writer(), sent.nextNumber(), now, builder.keys, builder.items),
        builder.marks.marks(),
        builder.fence);
  }

  private List<BatchMarks.Key> keysOf(List<QueuedWrite> writes) {
    List<BatchMarks.Key> all = new ArrayList<>();
    for (QueuedWrite queued : writes) {
      String shared = queued.write().key();
      if (shared != null) {
        all.add(new BatchMarks.Key(secret.key(shared), Marks.ANY));
        continue;
      }
      for (Event event : queued.write().events()) {
        if (event.key() != null) {
          int fingerprint = 1 + Math.floorMod(secret.key(event.identity()), Integer.MAX_VALUE);
          all.add(new BatchMarks.Key(secret.key(event.key()), fingerprint));
        }
      }
    }
    return all;
  }

  private void add(QueuedWrite queued) {
    Write write = queued.write();
    int shared = write.key() != null ? keys++ : BatchItem.NO_KEY;
    EventHashes hashes = queued.hashes(secret);
    for (int i = 0; i < write.events().size(); i++) {
      Event event = write.events().get(i);
      int key = write.key() == null && event.key() != null ? keys++ : shared;
      event.accept(new ItemMaker(queued, hashes, i, key)).ifPresent(items::add);
    }
    write.edits().forEach(edit -> items.add(new BatchItem.Edited(shared, edit, Like.ON_ARRIVAL)));
    if (write.needsFlush()) {
      // Other nodes must hold likes for a job, and know of the room that a baseline takes.
      fence = Journal.Fence.RAISE;
    }
  }

  /** Makes one event's item, and adds its marks. */
  private final class ItemMaker implements Event.Visitor<Optional<BatchItem>> {
    private final QueuedWrite write;
    private final EventHashes hashes;
    private final int index;
    private final int key;

    ItemMaker(QueuedWrite write, EventHashes hashes, int index, int key) {
      this.write = write;
      this.hashes = hashes;
      this.index = index;
      this.key = key;
    }

    @Override
    public Optional<BatchItem> view(Event.View view) {
      long at = timeOf(view.at());
      int day = dayOf(at);
      if (view.viewer() == null) {
        return Optional.of(new BatchItem.View(key, view.content(), day, BatchItem.Rule.NO_VIEWER));
      }
      marks.addView(
          key, day, at, cooldownMillis, hashes.viewer(index), hashes.viewerAndContent(index));
      if (hashes.pairing(index) != null) {
        return wish(day, Like.VIEWED, true, 0, false);
      }
      return Optional.of(
          new BatchItem.View(
              key,
              view.content(),
              day,
              cooldownMillis == 0 ? BatchItem.Rule.ALWAYS : BatchItem.Rule.COOLDOWN));
    }

    @Override
    public Optional<BatchItem> wish(Event.Wish wish) {
      long at = timeOf(wish.at());
      return wish(dayOf(at), wish.kind(), wish.liked(), at, wish.at() != Event.UNDATED);
    }

    private Optional<BatchItem> wish(int day, String kind, boolean liked, long at, boolean dated) {

      EventHashes.Pairing pairing = requireNonNull(hashes.pairing(index));
      Like unflushed = windows.like(pairing.pair());
      Like prior = unflushed != null ? unflushed : write.prior(pairing.pair());
      return Optional.of(
          new BatchItem.Wish(
              key,
              pairing.content(),
              day,
              pairing.pair(),
              pairing.user(),
              kind,
              liked,
              at,
              dated,
              dated ? at : Like.ON_ARRIVAL,
              prior));
    }

    @Override
    public Optional<BatchItem> crawl(Event.Crawl crawl) {
      return Optional.empty();
    }
  }

  private long timeOf(long at) {
    return at == Event.UNDATED ? now : at;
  }

  private int dayOf(long at) {
    return at == now ? today : space.dayOf(at);
  }
}
