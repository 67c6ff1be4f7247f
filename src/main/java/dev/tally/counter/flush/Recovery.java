package dev.tally.counter.flush;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.async.Sequence;
import dev.tally.counter.append.JournalSession;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.FaultLog;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.model.Job;
import dev.tally.model.Problem;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.store.Head;
import dev.tally.store.Roster;
import dev.tally.store.Store;
import dev.tally.store.Timeline;
import dev.tally.store.Traits;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one path for a start, a reconnect, a break in the journal and a store that has changed:
 * replay the journal, raise the head's version, finish a pending flush, move the window above the
 * store, append again what was lost, and only then write.
 */
public final class Recovery {
  private static final Logger log = LoggerFactory.getLogger(Recovery.class);
  private static final long RETRY_MILLIS = 300, RETRY_MILLIS_IF_UNREADABLE = 10_000;

  private final Node node;
  private final HeadRules rules;
  private final Windows windows;
  private final JournalSession session;
  private final Heads heads;
  private final Membership membership;
  private final Flusher flusher;
  private final FaultLog faults;

  /**
   * Kept, so that a store which was dropped gets the same again, and marks and tokens stay valid.
   */
  private Traits traits;

  private Promise<Void> recovered = Promise.promise();
  private boolean rulesChanged;
  private boolean foundDeleted;

  /** Logged only once the head shows that the space was not deleted. */
  private @Nullable Throwable unloggedLoss;

  private boolean everDone;
  private boolean closed;
  private boolean jobAsked;
  private long staleUpTo;

  /** Of the journal that was last open. */
  private OptionalLong journalName = OptionalLong.empty();

  private boolean sawLoss;
  private boolean sawRowsAhead;
  private boolean needed;
  private boolean running;
  private long retryAt;

  public Recovery(
      Node node,
      HeadRules rules,
      Windows windows,
      JournalSession session,
      Heads heads,
      Membership membership,
      Flusher flusher) {
    this.node = node;
    this.rules = rules;
    Space space = rules.space();
    this.windows = windows;
    this.session = session;
    this.heads = heads;
    this.membership = membership;
    this.flusher = flusher;
    traits = Traits.plain(Secret.random(node.random()), space.urlIds(), false);
    faults =
        new FaultLog(
            space.name(), "journal", "writes get 503 until it is recovered", node.metrics());
  }

  public Traits traits() {
    return traits;
  }

  /** Whether this part is stale, and no flush has queued its rebuild yet. */
  public boolean isUnqueued(Job.Rebuild.Part part) {
    return traits.stale().contains(part) && windows.stored().upTo() <= staleUpTo;
  }

  /** Whether the last recovery left a job for a flush to queue. It says so once. */
  public boolean takeJobRequest() {
    boolean asked = jobAsked;
    jobAsked = false;
    return asked;
  }

  /** Until then its traits are made up. */
  public boolean wasEverDone() {
    return everDone;
  }

  /** Lays down stored rules by a recovery, which is also a start that is retried for ever. */
  public Future<Void> adoptRules() {
    rules.changed();
    rulesChanged = true;
    Future<Void> done = recovered.future();
    if (!running) {
      session.interrupt(JournalSession.RULES_CHANGED);
    }
    needed = true;
    node.loop().soon(this::watch);
    return done;
  }

  public boolean foundDeleted() {
    return foundDeleted;
  }

  /** Makes no further attempt. */
  public void close() {
    closed = true;
  }

  public boolean isRunning() {
    return running;
  }

  public boolean isDone() {
    return !needed && !running;
  }

  /**
   * Unlike a later recovery it fails for good, so that a wrong setting stops the start. One damaged
   * journal does not.
   */
  public Future<Void> start() {
    running = true;
    return Sequence.repeat(
            () ->
                attempt()
                    .map(false)
                    .recover(
                        failure ->
                            retryAt > 0
                                ? succeededFuture(false)
                                : isTransient(failure) && !closed
                                    ? succeededFuture(true)
                                    : failedFuture(failure)))
        .andThen(over -> running = false);
  }

  private boolean isTransient(Throwable failure) {
    return Heads.OVERTAKEN.equals(failure) || session.isReplaying();
  }

  public void broke(Throwable cause) {
    if (JournalSession.LOST.equals(cause)) {
      unloggedLoss = cause;
    } else if (!Heads.OVERTAKEN.equals(cause)
        && !JournalSession.RULES_CHANGED.equals(cause)
        && !isOver(cause)) {
      faults.raise(cause);
    }
    sawLoss |= JournalSession.LOST.equals(cause);
    sawRowsAhead |= Flusher.ROWS_AHEAD.equals(cause);
    if (Store.REPLACED.equals(cause) || isOver(cause)) {
      journalName = OptionalLong.empty();
      session.refuseAll();
    } else if (JournalSession.UNREADABLE.equals(cause.getCause())) {
      retryAt = node.loop().millis() + RETRY_MILLIS_IF_UNREADABLE;
    }
    needed = true;
    watch();
  }

  private boolean isOver(Throwable cause) {
    return closed || Heads.DELETED.equals(cause);
  }

  public void watch() {
    if (!needed || closed || running || (retryAt != 0 && node.loop().millis() < retryAt)) {
      return;
    }
    running = true;
    attempt()
        .onComplete(
            (done, failure) -> {
              running = false;
              foundDeleted = Heads.DELETED.equals(failure);
              if (failure == null) {
                faults.clear();
              } else if (isOver(failure)) {
                session.interrupt(failure);
                retryAt = node.loop().millis() + RETRY_MILLIS;
              } else if (!isTransient(failure)) {
                faults.raise(failure);
                retryAt = Math.max(retryAt, node.loop().millis() + RETRY_MILLIS);
              }
              node.loop().soon(this::watch);
            });
  }

  /** The known journal is opened first, so that reads are current even while the store is away. */
  private Future<Void> attempt() {
    rulesChanged = false;
    Future<Void> reopened =
        session.isOpen() || journalName.isEmpty()
            ? succeededFuture()
            : session.open(journalName.getAsLong());
    return reopened
        .compose(open -> node.store().stamp())
        .onFailure(
            failure -> {
              if (Store.REPLACED.equals(failure)) {
                session.interrupt(failure);
              }
            })
        .compose(
            stamp ->
                head(stamp)
                    .compose(
                        head -> {
                          Roster roster =
                              head.roster().journal() == 0
                                  ? Roster.of(stamp, stamp)
                                  : head.roster();
                          if (roster.store() != stamp) {
                            return fork(head, stamp, "is a copy, or was restored from a dump");
                          }
                          return open(roster.journal())
                              .compose(
                                  link -> session.sync().compose(replayed -> join(link, stamp)));
                        }));
  }

  private Future<Head> head(long stamp) {
    return node.store()
        .head(heads.space())
        .recover(failure -> failedFuture(failure instanceof Problem ? failure : noHead(failure)))
        .compose(
            stored ->
                stored.isPresent()
                    ? succeededFuture(stored.get())
                    : rules.createHead(traits.secret(), stamp))
        .compose(Heads::alive)
        .onSuccess(alive -> logLoss());
  }

  private void logLoss() {
    if (unloggedLoss != null) {
      faults.raise(unloggedLoss);
      unloggedLoss = null;
    }
  }

  private IllegalStateException noHead(Throwable cause) {
    return new IllegalStateException(
        "cannot read the head of space "
            + heads.space()
            + ": the store is away, damaged, or was written by another version ("
            + cause
            + ")",
        cause);
  }

  private Future<JournalSession.Link> open(long name) {
    journalName = OptionalLong.of(name);
    JournalSession.Link link = session.link();
    if (link != null && link.name() == name) {
      return succeededFuture(link);
    } else if (session.isOpen()) {
      session.interrupt(Heads.OVERTAKEN);
      return failedFuture(Heads.OVERTAKEN);
    }
    return session.open(name).map(open -> requireNonNull(session.link()));
  }

  /** The head is read after the journal, so it has every flush that the journal can tell of. */
  private Future<Void> join(JournalSession.Link link, long stamp) {
    Timeline.Point told = windows.stored().point();
    session.expectRules();
    return heads
        .read()
        .compose(
            head -> {
              Roster roster =
                  head.roster().journal() == 0 ? Roster.of(stamp, stamp) : head.roster();
              if (!session.isStill(link) || roster.journal() != link.name() || !windows.isWhole()) {
                return failedFuture(Heads.OVERTAKEN);
              } else if (sawRowsAhead || !head.hasPassed(told) || membership.hasGoneBack(head)) {
                return fork(
                    head,
                    stamp,
                    "was put back to an earlier state, or a copy of it has used its journal");
              }
              Roster joined = membership.join(head, roster, link.opened().life(), sawLoss);
              return rules
                  .traitsFor(head, link)
                  .compose(next -> heads.swap(head.raise(next, node.random().nextLong(), joined)))
                  .onSuccess(membership::joined)
                  .compose(
                      raised ->
                          flusher
                              .settle(raised)
                              .compose(settled -> resend(raised))
                              .compose(resent -> accept(link, raised)));
            });
  }

  private Future<?> resend(Head head) {
    if (!session.isShared() || !session.sent().hasSent()) {
      return membership.answer(head);
    }
    boolean lost = session.hasLostBatches();
    // The fence keeps out a batch that was given up and is still on its way.
    return session
        .append(() -> new Entry.Awaited(windows.retired()))
        .compose(fenced -> session.resend(head.traits()))
        .onSuccess(
            resent -> {
              if (lost) {
                log.warn(
                    "Space {}: the journal had lost events that this node acknowledged; they are restored",
                    heads.space());
              }
              sawLoss |= lost;
            })
        .compose(resent -> membership.answer(head));
  }

  private Future<Void> accept(JournalSession.Link link, Head head) {
    if (!session.isStill(link) || closed || rulesChanged) {
      return failedFuture(Heads.OVERTAKEN);
    }
    if (traits.urlIds() != head.traits().urlIds()) {
      session.failWaitingWrites(JournalSession.OTHER_IDS);
    }
    if (sawLoss) {
      node.metrics().journalLost();
    }
    sawLoss = false;
    needed = false;
    traits = head.traits();
    rules.written(link);
    jobAsked = !traits.stale().isEmpty();
    staleUpTo = head.latest().upTo();
    windows.forgetFlush();
    session.acceptWrites(traits);
    everDone = true;
    Promise<Void> awaited = recovered;
    recovered = Promise.promise();
    node.loop().soon(awaited::complete);
    return succeededFuture();
  }

  /** The old journal is left alone: it may belong to the store that this one was copied from. */
  private Future<Void> fork(Head head, long stamp, String what) {
    return flusher
        .applyWhatIsLeft(head)
        .compose(
            applied ->
                heads.swap(
                    head.fork(
                        node.random().nextLong(), Roster.of(stamp, node.random().nextLong()))))
        .compose(
            forked -> {
              sawRowsAhead = false;
              log.warn(
                  "Space {}: the store {}. Counting goes on from what it holds, with a journal of its own. What was flushed since that state is gone, erasures too. Run tally check",
                  heads.space(),
                  what);
              return failedFuture(Heads.OVERTAKEN);
            });
  }
}
