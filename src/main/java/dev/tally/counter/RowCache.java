package dev.tally.counter;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tally.model.Row;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** All-time rows of recently used contents, in all spaces, so that a hot read touches no store. */
final class RowCache {
  private static final Duration IDLE = Duration.ofMinutes(10);

  private record Key(Shelf shelf, String content) {}

  /** Changed in place, so that a flush does not count as a use. */
  private static final class Slot {
    final long generation;
    Row.Count row;

    Slot(long generation, Row.Count row) {
      this.generation = generation;
      this.row = row;
    }
  }

  private final Cache<Key, Slot> slots;
  private long now;

  RowCache(long maxBytes, long now) {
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
  void tick(long time) {
    now = time;
    slots.cleanUp();
  }

  long size() {
    return slots.estimatedSize();
  }

  /** One space's rows. */
  final class Shelf {
    private long generation;

    Row.@Nullable Count get(String content) {
      Slot slot = slots.getIfPresent(new Key(this, content));
      return slot != null && slot.generation == generation ? slot.row : null;
    }

    void put(Row.Count row) {
      slots.put(new Key(this, row.key().content()), new Slot(generation, row));
    }

    /** Brings the cached rows up to a window that was flushed. */
    void add(Window window) {
      var policy = slots.policy();
      window.contents.forEach(
          (content, increments) -> {
            Slot slot = policy.getIfPresentQuietly(new Key(this, content));
            if (slot != null) {
              slot.row = increments.addTo(slot.row, window.number);
            }
          });
    }

    void clear() {
      generation++;
    }
  }
}
