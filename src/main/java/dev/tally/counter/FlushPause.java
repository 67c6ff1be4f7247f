package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.flush.Flusher;
import dev.tally.counter.flush.Heads;
import dev.tally.counter.node.Node;
import dev.tally.model.Problem;
import dev.tally.store.Head;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps a space's rows still by pausing its flushes. Writes go on, into the journal. A lease lapses
 * unless it is renewed, so a dead node pauses nothing for long; what was read under it is good if
 * the head has not moved by its release, whatever the clocks said.
 */
public record FlushPause(Node node, SpaceCounter counter, Heads heads, Flusher flusher) {
  /** How often {@link #renew} wants to be called. */
  public static final long RENEW_MILLIS = 4000;

  private static final long TERM_MILLIS = 5 * RENEW_MILLIS;
  private static final Problem LAPSED =
      Problem.unavailable("the store changed while it was being read; try again");

  /**
   * @param head as it was when flushing paused
   */
  public record Lease(long id, Head head) {}

  /** Flushes first. */
  public Future<Lease> acquire() {
    long id = node.random().nextLong();
    return counter
        .flush(true)
        .compose(flushed -> Heads.retried(() -> heads.read().compose(found -> take(id, found))))
        .map(head -> new Lease(id, head));
  }

  /** Between two steps of a job, likes have moved and their counts have not. */
  private Future<Head> take(long id, Head found) {
    if (found.pending() == null && found.done().jobs().isEmpty()) {
      return heads.swap(leased(found, id, TERM_MILLIS));
    }
    Future<?> finished = found.pending() != null ? flusher.settle(found) : counter.flush(true);
    return finished.compose(done -> failedFuture(Heads.OVERTAKEN));
  }

  public Future<Void> renew(Lease lease) {
    return extend(lease, TERM_MILLIS);
  }

  /** Fails if the rows may have changed since it was acquired. */
  public Future<Void> release(Lease lease) {
    return extend(lease, 0);
  }

  private Future<Void> extend(Lease lease, long millis) {
    return Heads.retried(
            () ->
                heads
                    .read()
                    .compose(
                        found -> {
                          if (found.pending() != null || found.upTo() != lease.head().upTo()) {
                            return failedFuture(LAPSED);
                          }
                          // A renewal that comes after the release must not bring it back.
                          return found.leases().containsKey(lease.id())
                              ? heads.swap(leased(found, lease.id(), millis))
                              : succeededFuture(found);
                        }))
        .mapEmpty();
  }

  private Head leased(Head found, long id, long millis) {
    long now = node.clock().millis();
    Map<Long, Long> leases = new HashMap<>(found.leases());
    leases.put(id, now + millis);
    leases.values().removeIf(until -> until <= now);
    return found.withLeases(leases);
  }
}
