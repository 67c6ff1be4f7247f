package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tally.counter.SpaceCounter;
import io.vertx.core.Future;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an answer until the next flush, or for ten times as long as it took. One that took long is
 * then refreshed in the background, and served meanwhile.
 */
final class SumCache<Q, A> {
  private static final int KEPT_TIMES = 10;
  private static final long SLOW_MILLIS = 200;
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
    final long generation;
    @Nullable Sum<A> last;
    @Nullable Future<Sum<A>> next;

    Slot(long generation) {
      this.generation = generation;
    }
  }

  private final Cache<Key<Q>, Slot> slots;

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
            .executor(Runnable::run)
            .build();
  }

  Future<Sum<A>> get(SpaceCounter counter, Q question, Supplier<Future<A>> compute) {
    Key<Q> key = new Key<>(counter, question);
    Slot known = slots.getIfPresent(key);
    Slot slot =
        known != null && known.generation == counter.generation()
            ? known
            : new Slot(counter.generation());
    Sum<A> last = slot.last;
    if (last != null
        && (last.flushedUpTo() == counter.flushedUpTo()
            || counter.now() - last.began() < KEPT_TIMES * last.took())) {
      return succeededFuture(last);
    }
    Future<Sum<A>> next = slot.next;
    if (next == null || next.isComplete()) {
      slots.put(key, slot);
      long upTo = counter.flushedUpTo();
      long began = counter.now();
      next =
          compute
              .get()
              .map(answer -> new Sum<>(answer, upTo, began, counter.now()))
              .andThen(
                  (sum, failure) -> {
                    slot.last = sum;
                    // Only now can it be weighed.
                    slots.asMap().replace(key, slot, slot);
                  });
      slot.next = next;
    }
    return last != null && last.took() >= SLOW_MILLIS ? succeededFuture(last) : next;
  }
}
