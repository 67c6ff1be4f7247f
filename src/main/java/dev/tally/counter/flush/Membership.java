package dev.tally.counter.flush;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.append.JournalSession;
import dev.tally.counter.append.SentBatches;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.Node;
import dev.tally.model.Problem;
import dev.tally.store.Flush;
import dev.tally.store.Head;
import dev.tally.store.Roster;
import dev.tally.store.Timeline;
import io.vertx.core.Future;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's standing in a space's {@link Roster}. It holds every head that it sees against what
 * it knows, and sends the node through recovery if the store or the journal is not the one it knew.
 */
public final class Membership {
  static final Problem ROLL_CALL =
      Problem.unavailable("flushing waits until every node has restored what the journal lost");

  private static final Logger log = LoggerFactory.getLogger(Membership.class);
  private static final Problem WENT_BACK = Problem.unavailable("the store was dropped or put back");
  private static final Problem LEFT_OUT =
      Problem.unavailable("another node has found the journal changed");
  private static final long ROLL_CALL_MILLIS = 15_000;
  private static final long POLL_MILLIS_IN_DOUBT = 200, POLL_MILLIS_IN_USE = 5000;

  private final Node node;
  private final Heads heads;
  private final JournalSession session;
  private final Windows windows;

  /** As of the last head that it saw, since it first joined. */
  private @Nullable Roster roster;

  private Timeline.Point seen = Timeline.Point.ORIGIN;
  private long joinedAfter;
  private long rollCallSeenAt;
  private long polledAt;
  private boolean polling;
  private boolean used;

  public Membership(Node node, Heads heads, JournalSession session, Windows windows) {
    this.node = node;
    this.heads = heads;
    this.session = session;
    this.windows = windows;
  }

  /** Whether the store lacks a flush that this node has seen. */
  boolean hasGoneBack(Head head) {
    return roster != null && roster.journal() == head.roster().journal() && !head.hasPassed(seen);
  }

  /**
   * The roster with this node in it, for the head's next version.
   *
   * @param sawLoss whether this node knows that the journal has lost entries
   */
  Roster join(Head head, Roster stored, long life, boolean sawLoss) {
    if (!session.isShared()) {
      return stored;
    }
    SentBatches sent = session.sent();
    if (roster != null
        && roster.journal() == stored.journal()
        && roster.writers().contains(sent.writer())
        && !stored.writers().contains(sent.writer())) {
      if (session.hasLostBatches()) {
        log.error(
            "Space {}: this node was away while the journal lost entries, and came back too late to restore its own; events that it acknowledged may be lost",
            heads.space());
      }
      sent.restart(node.random().nextLong());
    }
    // Behind a proxy, a loss may come with no other sign.
    boolean unnoticed =
        sawLoss
            && roster != null
            && roster.rollCall() == stored.rollCall()
            && !stored.awaited().contains(sent.writer());
    return (stored.life() != life || unnoticed
            ? stored.beginRollCall(life, head.version() + 1)
            : stored)
        .with(sent.writer());
  }

  void joined(Head head) {
    seen = head.latest().point();
    joinedAfter = head.latest().upTo();
    session.sent().confirm(head);
    note(head.roster());
  }

  /** Says that this node has nothing more to append again. */
  Future<?> answer(Head joined) {
    long writer = session.sent().writer();
    if (!joined.roster().awaited().contains(writer)) {
      return succeededFuture();
    }
    return heads
        .update(
            head ->
                head.roster().rollCall() == joined.roster().rollCall()
                    ? head.withRoster(head.roster().answeredBy(writer))
                    : head)
        .compose(
            head -> {
              note(head.roster());
              return head.roster().awaited().contains(writer)
                      || !head.roster().writers().contains(writer)
                  ? failedFuture(Heads.OVERTAKEN)
                  : succeededFuture();
            });
  }

  /** So that no roll call waits for a node that has stopped. */
  public Future<?> leave() {
    return session.isShared()
        ? heads.update(
            head -> head.withRoster(head.roster().without(Set.of(session.sent().writer()))))
        : succeededFuture();
  }

  /** Whether every acknowledged write is in the journal or the store, as far as this node knows. */
  public boolean isSettled() {
    return session.acceptsWrites() && roster != null && roster.awaited().isEmpty();
  }

  /** The head, if a flush may begin from it. */
  Future<Head> flushableHead() {
    return checkedHead()
        .compose(head -> isSettled() ? succeededFuture(head) : failedFuture(ROLL_CALL));
  }

  private Future<Head> checkedHead() {
    JournalSession.Link link = session.link();
    Timeline.Point known = seen;
    Timeline.Point told = windows.stored().point();

    if (link == null || !session.acceptsWrites()) {
      return failedFuture(ROLL_CALL);
    }
    return heads
        .read()
        .onFailure(
            failure -> {
              if (Heads.GONE.equals(failure)) {
                session.interrupt(WENT_BACK);
              } else if (Heads.DELETED.equals(failure)) {
                session.interrupt(failure);
              }
            })
        .compose(
            head -> {
              if (!session.isStill(link)) {
                return failedFuture(ROLL_CALL);
              }
              boolean back =
                  head.roster().journal() != link.name()
                      || !head.hasPassed(known)
                      || !head.hasPassed(told);
              if (back || (session.isShared() && !isInStep(head.roster(), link))) {
                session.interrupt(back ? WENT_BACK : LEFT_OUT);
                return failedFuture(ROLL_CALL);
              }
              seen = head.latest().upTo() > seen.window() ? head.latest().point() : seen;
              session.sent().confirm(head);
              note(head.roster());
              return succeededFuture(head);
            });
  }

  private boolean isInStep(Roster stored, JournalSession.Link link) {
    long writer = session.sent().writer();
    return stored.life() == link.opened().life()
        && stored.writers().contains(writer)
        && !stored.awaited().contains(writer);
  }

  private void note(Roster next) {
    if (roster == null || roster.rollCall() != next.rollCall()) {
      rollCallSeenAt = node.loop().millis();
    }
    roster = next;
  }

  /** Called at each read of counts, since an idle space's head is not polled. */
  public void use() {
    used = true;
  }

  public void watch() {
    if (!session.isShared() || !session.acceptsWrites() || roster == null) {
      return;
    }
    Flush stored = windows.stored();
    if (stored.upTo() > joinedAfter && !stored.batches().containsKey(session.sent().writer())) {
      session.interrupt(LEFT_OUT);
    } else if (!polling
        && node.loop().millis() - polledAt
            >= (!isSettled() || (stored.upTo() > seen.window() && !session.sent().isOwn(stored))
                ? POLL_MILLIS_IN_DOUBT
                : used ? POLL_MILLIS_IN_USE : Long.MAX_VALUE)) {
      polling = true;
      used = false;
      checkedHead()
          .compose(this::dismissLate)
          .onComplete(
              any -> {
                polling = false;
                polledAt = node.loop().millis();
              });
    }
  }

  private Future<?> dismissLate(Head head) {
    Set<Long> late = head.roster().awaited();
    if (late.isEmpty() || node.loop().millis() - rollCallSeenAt < ROLL_CALL_MILLIS) {
      return succeededFuture();
    }
    return heads
        .swap(head.withRoster(head.roster().without(late)))
        .onSuccess(
            next -> {
              note(next.roster());
              log.warn(
                  "Space {}: {} earlier nodes have not answered since the journal changed. If one was killed with unflushed events, those are lost",
                  heads.space(),
                  late.size());
            });
  }
}
