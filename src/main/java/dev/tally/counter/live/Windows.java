package dev.tally.counter.live;

import com.google.common.math.LongMath;
import dev.tally.async.Loop;
import dev.tally.counter.node.Admission;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.store.Flush;
import dev.tally.store.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's picture of one space's journal: the windows that the store does not hold yet. A live
 * count is the stored row plus the windows after its {@code upTo}.
 */
public final class Windows {
  private final KnownRows known;
  private final Loop loop;

  /** Oldest first; the last is open. Replaced, never changed, so that a reader can keep one. */
  private List<Window> list = List.of(new Window(0));

  private boolean anchored;

  /** The seal that the journal begins with, until a flush has vouched for it. */
  private Journal.@Nullable Cursor anchor;

  /** The first arrival since the store last gained rows that this node did not see coming. */
  private long watchedFrom;

  private long discards;
  private long ruleChanges;
  private boolean whole;
  private long retired;
  private long awaited;
  private Flush stored = Flush.NONE;
  private long retirements;
  private long cacheVersion;
  private long itemsSeen;
  private boolean flushing;
  private long sealedAt;
  private long flushedAt;
  private long flushMillis;

  public Windows(KnownRows known, Loop loop) {
    this.known = known;
    this.loop = loop;
  }

  /** Forgets everything; the next entry is the journal's first. */
  public void reset() {
    anchored = false;
    whole = false;
    flushing = false;
    list = List.of(new Window(0));
    retired = 0;
    awaited = 0;
    stored = Flush.NONE;
    retirements++;
    cacheVersion++;
    forgetStore();
  }

  /** Told when the node has read to the journal's end. */
  public void reachedEnd() {
    whole = true;
  }

  /** False from a reset until the replay ends: writes and jobs are missing, so answer nothing. */
  public boolean isWhole() {
    return whole;
  }

  public void apply(Journal.Cursor at, Entry entry, int bytes, byte[] report) {
    entry.accept(
        new Entry.Visitor() {
          @Override
          public void batch(Entry.Batch batch) {
            fold(batch, bytes, report).finish();
          }

          @Override
          public void seal(Entry.Seal seal) {
            endWindow(at, seal.window());
          }

          @Override
          public void flushed(Entry.Flushed flushed) {
            retire(flushed.flush());
          }

          @Override
          public void awaited(Entry.Awaited wait) {
            awaited = Math.max(awaited, wait.window());
            cacheVersion++;
          }

          @Override
          public void rulesChanged() {
            ruleChanges++;
          }
        });
  }

  public Fold fold(Entry.Batch batch, int bytes, byte[] report) {
    open().addBatch(batch, bytes + report.length);
    itemsSeen += batch.items().size();
    return new Fold(open(), known, batch, report);
  }

  private void endWindow(Journal.Cursor at, long window) {
    if (!anchored) {
      anchored = true;
      anchor = at;
      retired = window;
      list = List.of(new Window(window + 1));
      // A row that was loaded since the reset may be older than this anchor.
      retirements++;
      forgetStore();
      return;
    }
    open().seal(at);
    sealedAt = loop.millis();
    flushing = true;
    list = Stream.concat(list.stream(), Stream.of(new Window(window + 1))).toList();
  }

  private void retire(Flush flush) {
    if (flush.upTo() < retired) {
      return;
    }
    stored = flush;
    Journal.Cursor seal = flush.upTo() == retired ? anchor : sealOf(flush.upTo());
    anchor = null;
    boolean ours = seal != null && (flush.seal() == 0 || seal.id() == flush.seal());
    if (flush.upTo() == retired && (seal == null || ours)) {
      return;
    }
    if (ours && flush.plain()) {
      list.stream().filter(window -> window.number() <= flush.upTo()).forEach(known::flushed);
    } else {
      forgetStore();
    }
    if (ours) {
      list = list.stream().filter(window -> window.number() > flush.upTo()).toList();
    } else {
      // The flush came from another life of the journal. Writers append again what it lacks.
      discards += list.stream().allMatch(Window::isEmpty) ? 0 : 1;
      list = List.of(new Window(flush.upTo() + 1));
    }
    retired = flush.upTo();
    retirements++;
    flushedAt = loop.millis();
    flushing = false;
    flushMillis = ours ? flushedAt - sealedAt : 0;
  }

  private void forgetStore() {
    known.forget();
    watchedFrom = open().likes().nextArrival();
  }

  /**
   * Tells the steps whose pairs surely have no row, so that a flush need not look. The filter knows
   * the store only as of this node's last retirement, so at any other head it tells none.
   */
  public Predicate<WindowLikes.Step> newPairs(long storedUpTo) {
    long from = storedUpTo == retired ? watchedFrom : Long.MAX_VALUE;
    return step -> step.isNewPair() && step.arrival() >= from;
  }

  public Journal.@Nullable Cursor sealOf(long number) {
    return list.stream()
        .filter(window -> window.number() == number)
        .findAny()
        .map(Window::seal)
        .orElse(null);
  }

  /** The row with every unflushed window added. */
  public Row.Count live(Row.Count stored) {
    Row.Count row = stored;
    for (int i = 0; i < list.size(); i++) {
      row = list.get(i).addTo(row);
    }
    return row;
  }

  /** The pair's state, if it has unflushed wishes. */
  public @Nullable Like like(RowKey.Pair key) {
    return UnflushedLikes.like(list, key);
  }

  /** Whether only the store can tell the pair's state. */
  public boolean mustLookUp(RowKey.Pair key) {
    return known.mightBeStored(key, list) && like(key) == null;
  }

  public Edit.Progress progress(Edit.Progress stored) {
    Edit.Progress latest = stored;
    for (Window window : list) {
      latest = window.imports().getOrDefault(stored.name(), latest);
    }
    return latest;
  }

  /** Every unfinished job, oldest first. */
  public List<Flush.Queued> jobs() {
    List<Flush.Queued> jobs = new ArrayList<>(stored.jobs());
    for (Window window : list) {
      jobs.addAll(window.jobs());
    }
    return jobs;
  }

  /** What further baselines and counters may add before a sum could overflow. */
  public long roomForBaselines() {
    long carried =
        list.stream()
            .mapToLong(Window::mostCarried)
            .reduce(stored.carried(), LongMath::saturatedAdd);
    return Math.max(0, Edit.Baseline.MAX_CARRIED - carried);
  }

  /** The last flush that the journal has told of. */
  public Flush stored() {
    return stored;
  }

  /** The number of the writer's last batch that the store or the journal holds. */
  public long lastBatch(long writer) {
    long last = stored.batches().getOrDefault(writer, 0L);
    for (int i = list.size() - 1; i >= 0; i--) {
      last = Math.max(last, list.get(i).lastBatch(writer));
    }
    return last;
  }

  /** Rises whenever windows leave that no flush has stored. */
  public long discards() {
    return discards;
  }

  /** Rises whenever a node is about to change the rules in the head. */
  public long ruleChanges() {
    return ruleChanges;
  }

  public Admission.Held held() {
    Admission.Held sum = Admission.Held.NOTHING;
    for (Window window : list) {
      sum = sum.plus(window.held());
    }
    return sum;
  }

  public List<Window> all() {
    return list;
  }

  public Window open() {
    return list.get(list.size() - 1);
  }

  /** The last window that holds anything, flushed or not. */
  public long lastUsed() {
    return open().isEmpty() ? open().number() - 1 : open().number();
  }

  public boolean isFlushed() {
    return lastUsed() <= retired && stored.jobs().isEmpty();
  }

  public long retired() {
    return retired;
  }

  public long awaited() {
    return awaited;
  }

  /** Rises whenever windows leave. A row that was loaded before may lack them. */
  public long retirements() {
    return retirements;
  }

  /** Changes whenever what was computed from the store must no longer be served. */
  public long cacheVersion() {
    return cacheVersion;
  }

  public long itemsSeen() {
    return itemsSeen;
  }

  /** Whether some node has sealed a window since the last flush ended. */
  public boolean isFlushing() {
    return flushing;
  }

  /** For when the head's version was raised: no flush that began before can end well. */
  public void forgetFlush() {
    flushing = false;
  }

  /** When this node saw the last seal and the last flush, and how long that flush took. */
  public long sealedAt() {
    return sealedAt;
  }

  public long flushedAt() {
    return flushedAt;
  }

  public long flushMillis() {
    return flushMillis;
  }
}
