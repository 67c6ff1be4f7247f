package dev.tally.counter.live;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Totals of recently used contents, in all spaces, so that a hot read touches no store. */
public final class RowCache {
  private static final Duration IDLE = Duration.ofMinutes(10);

  /** Telling the cache of a use costs more than the lookup, so it hears of one in this time. */
  private static final long USE_GRAIN_MILLIS = 10_000;

  private record Key(OfSpace space, String id) {}

  /** Changed in place, so that a flush does not count as a use. */
  private final class Slot {
    final long generation;
    Row.Count row;
    long usedAt = now;

    Slot(long generation, Row.Count row) {
      this.generation = generation;
      this.row = row;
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
                    300
                        + 2 * key.id().length()
                        + 2 * slot.row.description().title().length()
                        + 300 * slot.row.description().tags().size()
                        + 250
                            * (slot.row.counts().others().size()
                                + slot.row.baseline().others().size()))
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
  public final class OfSpace {
    private long generation;

    Row.@Nullable Count get(Subject subject) {
      Slot slot = slot(subject);
      if (slot != null && now - slot.usedAt >= USE_GRAIN_MILLIS) {
        slot.usedAt = now;
        Slot unused = slots.getIfPresent(new Key(this, subject.storedId()));
      }
      return slot == null ? null : slot.row;
    }

    void put(Row.Count row) {
      slots.put(new Key(this, row.key().id()), new Slot(generation, row.withoutPast()));
    }

    /** Changes the subject's row, if it is here. */
    void update(Subject subject, UnaryOperator<Row.Count> change) {
      Slot slot = slot(subject);
      if (slot != null) {
        slot.row = change.apply(slot.row);
      }
    }

    void clear() {
      generation++;
    }

    private @Nullable Slot slot(Subject subject) {
      Slot slot = slots.policy().getIfPresentQuietly(new Key(this, subject.storedId()));
      return slot != null && slot.generation == generation ? slot : null;
    }
  }
}
