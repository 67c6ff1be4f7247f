package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tally.counter.SpaceCounter;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Comparator;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an answer until the next flush, or for ten times as long as it took. One that took long is
 * then refreshed in the background and served meanwhile, for as long as someone keeps asking.
 */
final class SumCache<Q, A> {
  private static final int KEPT_TIMES = 10;
  private static final long SLOW_MILLIS = 200;
  private static final long WANTED_MILLIS = 600_000;
  private static final int SLOT_BYTES = 4096;

  /**
   * @param flushedUpTo the last window that it surely includes
   */
  record Sum<A>(A answer, long flushedUpTo, long began, long ended) {
    long took() {
      return ended - began;
    }
  }

  private record Key<Q>(SpaceCounter counter, Q question) {}

  private final class Slot {
    final Key<Q> key;
    final long cacheVersion;

    /** The last caller's, since callers with a key have a queue of their own. */
    Supplier<Future<A>> compute;

    @Nullable Sum<A> last;
    @Nullable Future<Sum<A>> next;
    long askedAt;

    Slot(Key<Q> key, Supplier<Future<A>> compute) {
      this.key = key;
      this.compute = compute;
      cacheVersion = key.counter().cacheVersion();
    }

    boolean isFresh(Sum<A> sum) {
      return sum.flushedUpTo() == key.counter().flushedUpTo()
          || key.counter().now() - sum.began() < KEPT_TIMES * sum.took();
    }

    boolean isKeptUp(Sum<A> sum) {
      return sum.took() >= SLOW_MILLIS
          && cacheVersion == key.counter().cacheVersion()
          && key.counter().now() - askedAt < WANTED_MILLIS;
    }

    Future<Sum<A>> refresh() {
      if (next == null || next.isComplete()) {
        long upTo = key.counter().flushedUpTo();
        long began = key.counter().now();
        next =
            compute
                .get()
                .map(answer -> new Sum<>(answer, upTo, began, key.counter().now()))
                .andThen(
                    (sum, failure) -> {
                      last = sum;
                      // Only now can it be weighed.
                      slots.asMap().replace(key, this, this);
                    });
      }
      return next;
    }
  }

  private final Cache<Key<Q>, Slot> slots;

  /** The last refresh that no caller asked for. */
  private Future<Sum<A>> unasked = Future.failedFuture("none yet");

  /**
   * @param bytes about the memory that an answer takes
   */
  SumCache(long maxBytes, ToIntFunction<A> bytes) {
    slots =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher(
                (Key<Q> key, Slot slot) ->
                    SLOT_BYTES + (slot.last == null ? 0 : bytes.applyAsInt(slot.last.answer())))
            // Or a deleted space's counter would stay in memory.
            .expireAfterAccess(Duration.ofMillis(WANTED_MILLIS))
            .executor(Runnable::run)
            .build();
  }

  Future<Sum<A>> get(SpaceCounter counter, Q question, Supplier<Future<A>> compute) {
    Key<Q> key = new Key<>(counter, question);
    Slot slot = slots.getIfPresent(key);
    if (slot == null || slot.cacheVersion != counter.cacheVersion()) {
      slot = new Slot(key, compute);
      slots.put(key, slot);
    }
    Sum<A> last = slot.last;
    boolean keptUp = last != null && slot.isKeptUp(last);
    slot.askedAt = counter.now();
    slot.compute = compute;
    if (last != null && slot.isFresh(last)) {
      return succeededFuture(last);
    }
    Future<Sum<A>> next = slot.refresh();
    return last != null && keptUp ? succeededFuture(last) : next;
  }

  /** Refreshes the oldest slow answer that is due. All these take a tenth of the time at most. */
  void keepUp(long now) {
    if (!unasked.isComplete()
        || (unasked.succeeded()
            && now - unasked.result().began() < KEPT_TIMES * unasked.result().took())) {
      return;
    }
    slots.asMap().values().stream()
        .filter(slot -> slot.last != null && slot.isKeptUp(slot.last) && !slot.isFresh(slot.last))
        .min(Comparator.comparingLong(slot -> requireNonNull(slot.last).began()))
        .ifPresent(slot -> unasked = slot.refresh());
  }
}
