package dev.tally.counter;

import com.google.common.math.LongMath;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Row;
import dev.tally.model.RowKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's picture of one space's journal: the windows that the store does not hold yet. A live
 * count is the stored row plus the windows after its {@code upTo}.
 */
final class Ledger {
  private final RowCache.Shelf cache;
  private final PairFilter filter;
  private final Loop loop;

  /** Oldest first; the last is open. Replaced, never changed, so that a reader can keep one. */
  private List<Window> windows = List.of(new Window(0));

  private boolean anchored;
  private boolean whole;
  private long retired;
  private long awaited;
  private Head.Flush stored = Head.Flush.NONE;
  private long era;
  private long generation;
  private long itemsSeen;
  private boolean flushing;
  private long sealedAt;
  private long flushedAt;
  private long flushMillis;

  Ledger(RowCache.Shelf cache, PairFilter filter, Loop loop) {
    this.cache = cache;
    this.filter = filter;
    this.loop = loop;
  }

  /** Forgets everything; the next entry is the journal's first. */
  void reset() {
    anchored = false;
    whole = false;
    flushing = false;
    windows = List.of(new Window(0));
    retired = 0;
    awaited = 0;
    stored = Head.Flush.NONE;
    era++;
    generation++;
    forgetStore();
  }

  /** Told when the node has read to the journal's end. */
  void reachedEnd() {
    whole = true;
  }

  /** False from a reset until the replay ends: writes and jobs are missing, so answer nothing. */
  boolean isWhole() {
    return whole;
  }

  void apply(Journal.Cursor at, Entry entry, int bytes, byte[] report) {
    if (entry instanceof Entry.Batch batch) {
      fold(batch, bytes, report).finish();
    } else if (entry instanceof Entry.Seal seal) {
      seal(at, seal.window());
    } else if (entry instanceof Entry.Flushed flushed) {
      retire(flushed.flush());
    } else if (entry instanceof Entry.Awaited wait) {
      awaited = Math.max(awaited, wait.window());
      generation++;
    }
  }

  Fold fold(Entry.Batch batch, int bytes, byte[] report) {
    Window open = open();
    if (open.isEmpty()) {
      open.firstTime = batch.time();
    }
    open.bytes += bytes + report.length;
    itemsSeen += batch.items().size();
    for (Entry.Item item : batch.items()) {
      if (item instanceof Entry.Wish wish) {
        filter.add(wish.pair());
      }
    }
    return new Fold(open, batch, report);
  }

  private void seal(Journal.Cursor at, long window) {
    if (!anchored) {
      anchored = true;
      retired = window;
      windows = List.of(new Window(window + 1));
      // A row that was loaded since the reset may be older than this anchor.
      era++;
      forgetStore();
      return;
    }
    open().seal = at;
    sealedAt = loop.millis();
    flushing = true;
    windows = Stream.concat(windows.stream(), Stream.of(new Window(window + 1))).toList();
  }

  private void retire(Head.Flush flush) {
    if (flush.upTo() < retired) {
      return;
    }
    stored = flush;
    if (flush.upTo() == retired) {
      return;
    }
    Journal.Cursor seal = sealOf(flush.upTo());
    if (seal != null && seal.id() == flush.seal()) {
      windows.stream().filter(window -> window.number <= flush.upTo()).forEach(cache::add);
    } else {
      forgetStore();
    }
    // After a wipe or a rollback the store is ahead, and the open window moves above it.
    List<Window> left = windows.stream().filter(window -> window.number > flush.upTo()).toList();
    windows = left.isEmpty() ? List.of(new Window(flush.upTo() + 1)) : left;
    retired = flush.upTo();
    era++;
    flushedAt = loop.millis();
    flushing = false;
    flushMillis = seal == null ? 0 : flushedAt - sealedAt;
  }

  private void forgetStore() {
    cache.clear();
    filter.clear();
  }

  Journal.@Nullable Cursor sealOf(long number) {
    return windows.stream()
        .filter(window -> window.number == number)
        .findAny()
        .map(window -> window.seal)
        .orElse(null);
  }

  /** The row with every unflushed window added. */
  Row.Count live(Row.Count stored) {
    Row.Count row = stored;
    for (int i = 0; i < windows.size(); i++) {
      row = windows.get(i).addTo(row);
    }
    return row;
  }

  /** The pair's state, if it has unflushed wishes. */
  @Nullable Like like(RowKey.Pair key) {
    return Unflushed.like(windows, key);
  }

  /** Whether only the store can tell the pair's state. */
  boolean mustLookUp(RowKey.Pair key) {
    return filter.mightBeStored(key, windows) && like(key) == null;
  }

  Edit.Progress progress(Edit.Progress stored) {
    Edit.Progress latest = stored;
    for (Window window : windows) {
      latest = window.imports.getOrDefault(stored.name(), latest);
    }
    return latest;
  }

  /** Every unfinished job, oldest first. */
  List<Head.Queued> jobs() {
    List<Head.Queued> jobs = new ArrayList<>(stored.jobs());
    for (Window window : windows) {
      window.jobs.forEach(job -> jobs.add(new Head.Queued(window.number, job)));
    }
    return jobs;
  }

  /** What further baselines may add before a sum could overflow. */
  long roomForBaselines() {
    long carried =
        windows.stream()
            .mapToLong(window -> window.mostCarried)
            .reduce(stored.carried(), LongMath::saturatedAdd);
    return Math.max(0, Edit.Baseline.MAX_CARRIED - carried);
  }

  boolean isRepairing() {
    return stored.repair().isPresent();
  }

  Backlog.Held held() {
    long rows = 0;
    long bytes = 0;
    long oldest = Long.MAX_VALUE;
    for (Window window : windows) {
      if (!window.isEmpty()) {
        rows += window.size();
        bytes += window.bytes;
        oldest = Math.min(oldest, window.firstTime);
      }
    }
    return new Backlog.Held(rows, bytes, oldest);
  }

  List<Window> windows() {
    return windows;
  }

  Window open() {
    return windows.get(windows.size() - 1);
  }

  /** The last window that holds anything, flushed or not. */
  long lastUsed() {
    return open().isEmpty() ? open().number - 1 : open().number;
  }

  boolean isFlushed() {
    return lastUsed() <= retired && stored.jobs().isEmpty();
  }

  long retired() {
    return retired;
  }

  long awaited() {
    return awaited;
  }

  /** Changes whenever windows leave. A row that was loaded in another era may lack them. */
  long era() {
    return era;
  }

  /** Changes whenever what was computed from the store must no longer be served. */
  long generation() {
    return generation;
  }

  long itemsSeen() {
    return itemsSeen;
  }

  /** Whether some node has sealed a window since the last flush ended. */
  boolean isFlushing() {
    return flushing;
  }

  /** For when the head's version was raised: no flush that began before can end well. */
  void forgetFlush() {
    flushing = false;
  }

  /** When this node saw the last seal and the last flush, and how long that flush took. */
  long sealedAt() {
    return sealedAt;
  }

  long flushedAt() {
    return flushedAt;
  }

  long flushMillis() {
    return flushMillis;
  }
}
