package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.append.JournalSession;
import dev.tally.counter.append.Write;
import dev.tally.counter.flush.FlushScheduler;
import dev.tally.counter.flush.Flusher;
import dev.tally.counter.flush.HeadRules;
import dev.tally.counter.flush.Heads;
import dev.tally.counter.flush.Membership;
import dev.tally.counter.flush.Recovery;
import dev.tally.counter.flush.Upgrade;
import dev.tally.counter.live.Effect;
import dev.tally.counter.live.KnownRows;
import dev.tally.counter.live.RowCache;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.UnflushedLikes;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.Admission;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Job;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Traits;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts for one space. Every method runs, and every future completes, on the node's loop. */
public final class SpaceCounter {
  private static final int MAX_JOBS = 1000;
  private static final Problem REBUILDING =
      Problem.unavailable(
          "the space's rules have changed, and its scores are being rebuilt; or a store is away");

  /** A read holds a row and a pair for each measure, so this many weigh as much as another id. */
  private static final int MEASURES_PER_WAITING = 4;

  private static final Logger log = LoggerFactory.getLogger(SpaceCounter.class);

  /**
   * @param counts the content's, just after the event; null if the store is away
   */
  public record Counted(Effect effect, @Nullable Counts counts) {}

  /**
   * @param stale whether the journal was away, so that recent writes may be missing
   */
  public record Reading(List<Content> contents, boolean stale) {}

  private final Node node;

  private final Journal journal;
  private final Windows windows;
  private final JournalSession session;
  private final LiveReader reader;
  private final Flusher flusher;
  private final FlushScheduler scheduler;
  private final HeadRules rules;
  private final Recovery recovery;
  private final Heads heads;
  private final Membership membership;
  private final StoreReader stored;
  private final KnownRows known;
  private final Supplier<Admission.Held> held;
  private Space space;
  private @Nullable Promise<Void> closing;

  SpaceCounter(Node node, Space space, Journal journal, RowCache.OfSpace cache) {
    this.node = node;
    this.space = space;
    this.journal = journal;
    known = new KnownRows(node, space.storedName(), cache);
    windows = new Windows(known, node.loop());
    RowLoader loader = new RowLoader(node, space.storedName(), windows, known);
    session = new JournalSession(node, this::space, journal, windows, loader, this::broke);
    held = session::held;
    node.admission().watch(held);
    reader = new LiveReader(this::space, windows, session, loader);
    heads = new Heads(node.store(), space.storedName());
    membership = new Membership(node, heads, session, windows);
    flusher = new Flusher(node, this::space, windows, session, heads, membership);
    scheduler = new FlushScheduler(node, space.name(), windows, loader, flusher, membership);
    rules = new HeadRules(node, this::space, windows, session, heads, flusher);
    recovery = new Recovery(node, rules, windows, session, heads, membership, flusher);
    stored = new StoreReader(node, this::space);
  }

  /** Brings a subject's total into the cache. */
  public Future<?> load(Subject subject) {
    return reader.isCached(subject)
        ? succeededFuture()
        : node.admission().admit(1, () -> inTime(reader.countsNow(subject)));
  }

  /** One event, answered with its content's counts. */
  public Future<Counted> count(Event event) {
    Future<List<Effect>> outcome;
    if (event instanceof Event.Crawl) {
      node.metrics().events(1, only -> Outcome.BOT);
      outcome = catchUp().map(List.of(Effect.of(Outcome.BOT)));
    } else {
      outcome = session.write(Write.of(List.of(event)));
    }
    return outcome.compose(
        outcomes ->
            inTime(reader.countsNow(Subject.content(event.content())))
                .transform(
                    counts -> succeededFuture(new Counted(outcomes.get(0), counts.result()))));
  }

  /**
   * Gives the outcomes of the events, then of the edits. Baselines and jobs change stored rows, so
   * they are answered after the flush that carries them out.
   */
  public Future<List<Effect>> write(Write write) {
    if (write.size() == 0) {
      return succeededFuture(List.of());
    } else if (write.hasJob() && windows.jobs().size() >= MAX_JOBS) {
      return failedFuture(
          Problem.unavailable(MAX_JOBS + " merges, deletes and erasures are waiting already"));
    }
    return write.needsFlush()
        ? session.write(write).compose(outcomes -> carryOut(write).map(outcomes))
        : session.write(write);
  }

  /** Such a write is not appended again, so after a break in the journal it may be missing. */
  private Future<?> carryOut(Write write) {
    JournalSession.Link link = session.link();
    return awaitFlush(write.hasJob())
        .compose(
            flushed ->
                session.isStill(link) ? succeededFuture() : failedFuture(JournalSession.AWAY))
        .onSuccess(
            done ->
                write.edits().stream()
                    .filter(Job.class::isInstance)
                    .forEach(job -> log.info("Space {}: {}", space.name(), ((Job) job).account())));
  }

  public Future<Reading> read(List<Subject> ids, @Nullable String user) {
    membership.use();
    return node.admission()
        .admit(
            ids.size() * (1 + space.measureCount() / MEASURES_PER_WAITING),
            () ->
                catchUp()
                    .compose(
                        current ->
                            inTime(read(ids, user, current))
                                .map(contents -> new Reading(contents, !current))));
  }

  /** A recovery may be about to find that a restore has changed the secret. */
  private Future<List<Content>> read(List<Subject> ids, @Nullable String user, boolean current) {
    return user != null && current && !recovery.isDone()
        ? stored
            .bounded(heads::read)
            .compose(head -> reader.afterReplay(() -> reader.read(ids, user, head.traits())))
        : reader.read(ids, user, recovery.traits());
  }

  public Future<Edit.Progress> progress(String name) {
    return session.sync().compose(current -> inTime(reader.progress(name)));
  }

  /** A read is redone whenever a flush overtakes it, and all its tries share one deadline. */
  private <T> Future<T> inTime(Future<T> read) {
    return node.deadlines().within(read, RowLoader.AWAY);
  }

  /** Learns of other nodes' writes, and gives false if the journal is away. */
  public Future<Boolean> catchUp() {
    return session.sync().transform(current -> succeededFuture(current.succeeded()));
  }

  /**
   * Completes once everything acknowledged before now is in the store.
   *
   * @param jobsToo also wait for merges, deletes and erasures that are not acknowledged yet
   */
  public Future<Void> flush(boolean jobsToo) {
    return session.sync().compose(current -> awaitFlush(jobsToo));
  }

  private Future<Void> awaitFlush(boolean jobsToo) {
    Future<Void> settled =
        membership.isSettled()
            ? succeededFuture()
            : scheduler.awaitSettled().compose(over -> session.sync());
    return settled
        .compose(current -> scheduler.await(windows.lastUsed(), jobsToo))
        // Trimmed entries may name a user whose erasure is about to be answered.
        .compose(flushed -> journal.finishTrim())
        .compose(
            flushed ->
                windows.awaited() >= windows.retired()
                    ? succeededFuture()
                    : session.append(() -> new Entry.Awaited(windows.retired())));
  }

  public FlushPause pause() {
    return new FlushPause(node, this, heads, flusher);
  }

  public SpaceRestore restore() {
    return new SpaceRestore(node, this, session, heads);
  }

  boolean takesWrites() {
    return recovery.isDone() && !windows.stored().isUpgrading();
  }

  public Future<Head> head() {
    return heads.read();
  }

  public Space space() {
    return space;
  }

  public StoreReader stored() {
    return stored;
  }

  public Indexes indexes() {
    return node.indexes();
  }

  public Secret secret() {
    if (!recovery.wasEverDone()) {
      throw JournalSession.AWAY;
    }
    return recovery.traits().secret();
  }

  /** A request's ids were spelled by its node's rule, which may lag behind the store's. */
  public void requireIdsOf(Space asked) {
    if (asked.urlIds() != recovery.traits().urlIds()) {
      throw JournalSession.OTHER_IDS;
    }
  }

  /** Fails with a 409 if its data forbids these rules. */
  public Future<?> tryRules(Space next) {
    return session
        .sync()
        .compose(
            current ->
                stored.bounded(() -> heads.read().compose(head -> rules.traitsUnder(head, next))));
  }

  /** Set if data that came since {@link #tryRules} forbade the rules after all. */
  public @Nullable Problem refusalOfRules() {
    return rules.refusal();
  }

  /** Goes on by stored rules, or starts by them. It keeps trying if this fails. */
  Future<Void> adopt(Space next) {
    space = next;
    return node.deadlines().within(recovery.adoptRules(), JournalSession.AWAY);
  }

  boolean isDeleted() {
    return recovery.foundDeleted();
  }

  /** Gives up what it has not flushed. Completes once it no longer writes to the stores. */
  Future<Void> close() {
    closing = Promise.promise();
    recovery.close();
    session.interrupt(Heads.DELETED);
    session.refuseAll();
    scheduler.failWaiters(Heads.DELETED);
    node.admission().unwatch(held);
    return closing.future().onSuccess(closed -> known.close());
  }

  public Traits traits() {
    return recovery.traits();
  }

  /** Completes once the stored rows hold this part by today's rules. */
  public Future<Void> awaitRebuilt(Job.Rebuild.Part part) {
    return catchUp()
        .compose(current -> node.deadlines().within(rebuilt(part, current), REBUILDING));
  }

  /** A recovery may be about to find that another node has changed the rules. */
  private Future<Void> rebuilt(Job.Rebuild.Part part, boolean current) {
    Future<Void> recovered =
        current && !recovery.isDone() ? scheduler.awaitSettled() : succeededFuture();
    return recovered
        .compose(settled -> recovery.isUnqueued(part) ? flushOnce() : succeededFuture())
        .compose(
            queued -> windows.stored().rebuild(part).isEmpty() ? succeededFuture() : flush(true));
  }

  /** The clock's time, in epoch milliseconds. */
  public long now() {
    return node.clock().millis();
  }

  public UnflushedLikes unflushed() {
    return new UnflushedLikes(windows.all());
  }

  /** The last window that this node knows to be in the store. */
  public long flushedUpTo() {
    return windows.retired();
  }

  /** Changes when a caller has waited for a flush: what was computed before must not be served. */
  public long cacheVersion() {
    return windows.cacheVersion();
  }

  Future<Void> start() {
    return recovery
        .start()
        .compose(
            recovered ->
                new Upgrade(node.loop(), space.name()).finish(heads::read, this::flushOnce));
  }

  private Future<Void> flushOnce() {
    return session.sync().compose(current -> scheduler.await(windows.open().number(), false));
  }

  void onTimer() {
    if (recovery.isDone() && !windows.isFlushed()) {
      session.sync().onSuccess(current -> scheduler.onTimer());
    }
  }

  /** Its last flush, after which no roll call need wait for this node. */
  Future<?> stop() {
    return flush(false).compose(flushed -> membership.leave());
  }

  void storeChanged(Problem how) {
    session.interrupt(how);
  }

  void watch() {
    if (closing != null) {
      scheduler.failWaiters(Heads.DELETED);
      if (!recovery.isRunning() && !scheduler.isRunning()) {
        closing.tryComplete();
      }
      return;
    }
    session.watch();
    recovery.watch();
    if (recovery.takeJobRequest()) {
      flushOnce();
    }
    membership.watch();
    scheduler.watch();
  }

  private void broke(Throwable cause) {
    scheduler.failWaiters(JournalSession.AWAY);
    recovery.broke(cause);
  }
}
