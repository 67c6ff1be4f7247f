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
import dev.tally.model.Moment;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.store.Traits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns writes into one entry and the marks that go with it. {@link Fold} reads the result. */
final class BatchBuilder {
  record Built(Entry.Batch entry, Marks marks, Journal.Fence fence) {}

  private final Space space;
  private final Secret secret;
  private final Windows windows;
  private final long now;
  private final Traits traits;
  private final Moment present;
  private final long cooldownMillis;
  private final BatchMarks marks;
  private final List<BatchItem> items;
  private int keys;

  /** What the last half of a move that leaves has found. */
  private Like leaving = Like.NONE;

  private Journal.Fence fence = Journal.Fence.RESPECT;

  private BatchBuilder(
      Space space, Traits traits, Windows windows, long now, List<QueuedWrite> writes) {
    this.space = space;
    this.traits = traits;
    secret = traits.secret();
    this.windows = windows;
    this.now = now;
    present = space.momentOf(now, now);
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
      Traits traits,
      Windows windows,
      SentBatches sent,
      long now,
      List<QueuedWrite> writes) {
    BatchBuilder builder = new BatchBuilder(space, traits, windows, now, writes);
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
    EventHashes hashes = queued.hashes(traits);
    for (int i = 0; i < write.events().size(); i++) {
      Event event = write.events().get(i);
      int key = write.key() == null && event.key() != null ? keys++ : shared;
      event.accept(new ItemMaker(queued, hashes, i, key)).ifPresent(items::add);
    }
    write.edits().forEach(edit -> items.add(new BatchItem.Edited(shared, edit, Like.ON_ARRIVAL)));
    if (write.isFence()) {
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
      Moment when = momentOf(at);
      if (view.viewer() == null) {
        return Optional.of(new BatchItem.View(key, view.content(), when, BatchItem.Rule.NO_VIEWER));
      }
      marks.addView(
          key,
          when.day(),
          at,
          cooldownMillis,
          hashes.viewer(index),
          hashes.viewerAndContent(index));
      if (hashes.pairing(index) != null) {
        return wish(when, Like.VIEWED, true, 0, Like.ON_ARRIVAL, null);
      }
      return Optional.of(
          new BatchItem.View(
              key,
              view.content(),
              when,
              cooldownMillis == 0 ? BatchItem.Rule.ALWAYS : BatchItem.Rule.COOLDOWN));
    }

    @Override
    public Optional<BatchItem> wish(Event.Wish wish) {
      long at = timeOf(wish.at());
      return wish(
          momentOf(at),
          wish.kind(),
          wish.liked(),
          at,
          wish.at() == Event.UNDATED ? Like.ON_ARRIVAL : at,
          null);
    }

    private Optional<BatchItem> wish(
        Moment when, String kind, boolean liked, long at, long rank, Like.@Nullable Held moved) {
      EventHashes.Pairing pairing = requireNonNull(hashes.pairing(index));
      boolean listed = rank == Like.ON_ARRIVAL && !kind.equals(Like.VIEWED);
      return Optional.of(
          new BatchItem.Wish(
              key,
              pairing.content(),
              when,
              pairing.pair(),
              pairing.user(),
              kind,
              liked,
              at,
              listed,
              rank,
              moved,
              prior()));
    }

    private Like prior() {
      RowKey.Pair pair = requireNonNull(hashes.pairing(index)).pair();
      Like unflushed = windows.like(pair);
      return unflushed != null ? unflushed : write.prior(pair);
    }

    /** The source is dated now, so that importing an old file cannot bring its like back. */
    @Override
    public Optional<BatchItem> move(Event.Move move) {
      leaving = move.leaves() ? prior() : leaving;
      Like.Held like = leaving.held();
      return like == null
          ? wish(present, move.kind(), false, now, Like.NEVER, null)
          : wish(
              traits.momentOf(like, space, now),
              like.kind(),
              !move.leaves(),
              move.leaves() ? now : leaving.wishedAt(),
              Like.ON_ARRIVAL,
              like);
    }

    @Override
    public Optional<BatchItem> add(Event.Add add) {
      return Optional.of(
          new BatchItem.Add(
              key, add.content(), momentOf(timeOf(add.at())), add.counter(), add.by()));
    }

    @Override
    public Optional<BatchItem> describe(Event.Describe describe) {
      return Optional.of(new BatchItem.Edited(key, describe.edit(), Like.ON_ARRIVAL));
    }

    @Override
    public Optional<BatchItem> crawl(Event.Crawl crawl) {
      return Optional.empty();
    }
  }

  private long timeOf(long at) {
    return at == Event.UNDATED ? now : at;
  }

  private Moment momentOf(long at) {
    return at == now ? present : space.momentOf(at, now);
  }
}
