package dev.tally.counter.live;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tally.async.Loop;
import dev.tally.store.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** All-time rows of recently used contents, in all spaces, so that a hot read touches no store. */
public final class RowCache {
  private static final Duration IDLE = Duration.ofMinutes(10);

  /** Telling the cache of a use costs more than the lookup, so it hears of one in this time. */
  private static final long USE_GRAIN_MILLIS = 10_000;

  /** About a quarter of a millisecond of work, with a rest of two between slices. */
  private static final int ROWS_PER_SLICE = 250;

  private record Key(Shelf shelf, String content) {}

  private record Retired(Window window, Iterator<String> left) {}

  /** Changed in place, so that a flush does not count as a use. */
  private final class Slot {
    final long generation;

    /** Windows up to this one were in the store when the row was loaded. */
    final long loadedAfter;

    Row.Count row;
    long usedAt = now;

    Slot(long generation, long loadedAfter, Row.Count row) {
      this.generation = generation;
      this.loadedAfter = loadedAfter;
      this.row = row;
    }

    void add(Window window) {
      if (window.number > loadedAfter) {
        row = window.addTo(row);
      }
    }
  }

  private final Cache<Key, Slot> slots;
  private long now;

  public RowCache(long maxBytes, long now) {
    this.now = now;
    slots =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher(
                (Key key, Slot slot) ->
                    300 + 2 * key.content().length() + 100 * slot.row.tags().size())
            .expireAfterAccess(IDLE)
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(this.now))
            .executor(Runnable::run)
            .build();
  }

  /** Lets idle contents leave. Reading the clock here spares reading it on every use. */
  public void tick(long time) {
    now = time;
    slots.cleanUp();
  }

  public long size() {
    return slots.estimatedSize();
  }

  /** One space's rows. */
  public final class Shelf {
    private final Loop loop;

    /** Flushed windows that some cached rows still lack, oldest first. */
    private final List<Retired> retired = new ArrayList<>();

    private long generation;

    public Shelf(Loop loop) {
      this.loop = loop;
    }

    public Row.@Nullable Count get(String content) {
      Slot slot = slots.policy().getIfPresentQuietly(new Key(this, content));
      if (slot == null || slot.generation != generation) {
        return null;
      } else if (now - slot.usedAt >= USE_GRAIN_MILLIS) {
        slot.usedAt = now;
        Slot unused = slots.getIfPresent(new Key(this, content));
      }
      for (int i = 0; i < retired.size(); i++) {
        slot.add(retired.get(i).window());
      }
      return slot.row;
    }

    void put(Row.Count row) {
      long flushed = retired.isEmpty() ? 0 : retired.get(retired.size() - 1).window().number;
      slots.put(new Key(this, row.key().content()), new Slot(generation, flushed, row));
    }

    /** Brings the cached rows up to a window that was flushed, in slices between other work. */
    void add(Window window) {
      retired.add(new Retired(window, window.contents.keySet().iterator()));
      if (retired.size() == 1) {
        addSlice(retired.get(0));
      }
    }

    @SuppressWarnings("ReferenceEquality") // It may have been cleared meanwhile.
    private void addSlice(Retired oldest) {
      if (retired.isEmpty() || retired.get(0) != oldest) {
        return;
      }
      // Flushes must not outrun the slices, or their windows would pile up here.
      int rows = retired.size() > 2 ? Integer.MAX_VALUE : ROWS_PER_SLICE;
      for (int i = 0; i < rows && oldest.left().hasNext(); i++) {
        Slot slot = slots.policy().getIfPresentQuietly(new Key(this, oldest.left().next()));
        if (slot != null) {
          slot.add(oldest.window());
        }
      }
      if (!oldest.left().hasNext()) {
        retired.remove(0);
      }
      if (!retired.isEmpty()) {
        Retired next = retired.get(0);
        loop.after(2, () -> addSlice(next));
      }
    }

    void clear() {
      generation++;
      retired.clear();
    }
  }
}
