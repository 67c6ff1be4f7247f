package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tally.counter.SpaceCounter;
import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an answer until the next flush, or for ten times as long as it took. One that took long is
 * then refreshed in the background, and served meanwhile.
 */
final class SumCache<Q, A> {
  private static final int KEPT_TIMES = 10;
  private static final long SLOW_MILLIS = 200;
  private static final int MAX_ANSWERS = 256;

  /**
   * @param flushedUpTo the last window that it surely includes
   */
  record Sum<A>(A answer, long flushedUpTo, long began, long ended) {
    long took() {
      return ended - began;
    }
  }

  private record Key<Q>(SpaceCounter counter, long generation, Q question) {}

  private final class Slot {
    @Nullable Sum<A> last;
    @Nullable Future<Sum<A>> next;
  }

  private final Cache<Key<Q>, Slot> slots =
      Caffeine.newBuilder().maximumSize(MAX_ANSWERS).executor(Runnable::run).build();

  Future<Sum<A>> get(SpaceCounter counter, Q question, Supplier<Future<A>> compute) {
    Slot slot =
        requireNonNull(
            slots.get(new Key<>(counter, counter.generation(), question), absent -> new Slot()));
    Sum<A> last = slot.last;
    if (last != null
        && (last.flushedUpTo() == counter.flushedUpTo()
            || counter.now() - last.began() < KEPT_TIMES * last.took())) {
      return succeededFuture(last);
    }
    Future<Sum<A>> next = slot.next;
    if (next == null || next.isComplete()) {
      long upTo = counter.flushedUpTo();
      long began = counter.now();
      next =
          compute
              .get()
              .map(answer -> new Sum<>(answer, upTo, began, counter.now()))
              .andThen((sum, failure) -> slot.last = sum);
      slot.next = next;
    }
    return last != null && last.took() >= SLOW_MILLIS ? succeededFuture(last) : next;
  }
}
