package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.counter.flush.Flusher;
import dev.tally.counter.node.Node;
import dev.tally.model.Problem;
import dev.tally.store.Head;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a space's rows still by pausing its flushes. Writes go on, into the journal. A lease lapses
 * unless it is renewed, so a dead node pauses nothing for long; what was read under it is good if
 * the head has not moved by its release, whatever the clocks said.
 */
public final class FlushPause {
  /** How often {@link #renew} wants to be called. */
  public static final long RENEW_MILLIS = 4000;

  private static final long TERM_MILLIS = 5 * RENEW_MILLIS;
  private static final int MAX_ATTEMPTS = 100;

  private static final Problem LAPSED =
      Problem.unavailable("the store changed while it was being read; try again");

  private final Node node;
  private final SpaceCounter counter;
  private final Flusher flusher;
  private final long id;
  private @Nullable Head head;
  private boolean released;

  FlushPause(Node node, SpaceCounter counter, Flusher flusher) {
    this.node = node;
    this.counter = counter;
    this.flusher = flusher;
    id = node.random().nextLong();
  }

  /** As it was when flushing paused. */
  public Head head() {
    return requireNonNull(head);
  }

  Future<FlushPause> acquire() {
    return counter
        .flush(true)
        .compose(flushed -> retried(() -> flusher.head().compose(this::take), 1))
        .map(
            taken -> {
              head = taken;
              return this;
            });
  }

  /** Between two steps of a job, likes have moved and their counts have not. */
  private Future<Head> take(Head found) {
    if (found.pending() == null && found.done().jobs().isEmpty()) {
      return flusher.swap(leased(found));
    }
    Future<?> finished = found.pending() != null ? flusher.settle(found) : counter.flush(true);
    return finished.compose(done -> failedFuture(Flusher.OVERTAKEN));
  }

  public Future<Void> renew() {
    return update();
  }

  /** Fails if the rows may have changed since it was acquired. */
  public Future<Void> release() {
    released = true;
    return update();
  }

  private Future<Void> update() {
    return retried(
            () ->
                flusher
                    .head()
                    .compose(
                        found ->
                            hasMoved(found) ? failedFuture(LAPSED) : flusher.swap(leased(found))),
            1)
        .mapEmpty();
  }

  private boolean hasMoved(Head found) {
    return found.pending() != null || found.upTo() != head().upTo();
  }

  private Head leased(Head found) {
    long now = node.clock().millis();
    Map<Long, Long> leases = new HashMap<>(found.leases());
    leases.put(id, released ? now : now + TERM_MILLIS);
    leases.values().removeIf(until -> until <= now);
    return found.withLeases(leases);
  }

  private Future<Head> retried(Supplier<Future<Head>> swap, int attempt) {
    return swap.get()
        .recover(
            failure ->
                Flusher.OVERTAKEN.equals(failure) && attempt < MAX_ATTEMPTS
                    ? retried(swap, attempt + 1)
                    : failedFuture(failure));
  }
}
