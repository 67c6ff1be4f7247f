package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.append.JournalSession;
import dev.tally.counter.append.Write;
import dev.tally.counter.flush.FlushScheduler;
import dev.tally.counter.flush.Flusher;
import dev.tally.counter.flush.Recovery;
import dev.tally.counter.flush.Upgrade;
import dev.tally.counter.live.PairFilter;
import dev.tally.counter.live.RowCache;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.UnflushedLikes;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts for one space. Every method runs, and every future completes, on the node's loop. */
public final class SpaceCounter {
  private static final int MAX_JOBS = 1000;

  /** An idle node looks this rarely for what a dead one left unflushed. */
  private static final int TICKS_PER_POLL = 5;

  private static final long EXPIRY_MILLIS = 60_000;

  /**
   * @param counts the content's, just after the event; null if the store is away
   */
  public record Counted(Outcome outcome, @Nullable Counts counts) {}

  /**
   * @param stale whether the journal was away, so that recent writes may be missing
   */
  public record Reading(List<Content> contents, boolean stale) {}

  private final Node node;
  private final Space space;
  private final Journal journal;
  private final Windows windows;
  private final JournalSession session;
  private final LiveReader reader;
  private final Flusher flusher;
  private final FlushScheduler scheduler;
  private final Recovery recovery;
  private long ticks;
  private long expiredAt;

  SpaceCounter(Node node, Space space, Journal journal, RowCache.Shelf cache) {
    this.node = node;
    this.space = space;
    this.journal = journal;
    windows = new Windows(cache, new PairFilter(node, space.name()), node.loop());
    RowLoader loader = new RowLoader(node, space.name(), windows, cache);
    session = new JournalSession(node, space, journal, windows, loader, this::broke);
    reader = new LiveReader(space, windows, session, loader);
    flusher = new Flusher(node, space, windows, session);
    scheduler = new FlushScheduler(node, space.name(), windows, loader, flusher);
    recovery = new Recovery(node, space, windows, session, flusher);
    node.admission().watch(windows::held);
  }

  /** One event, answered with its content's counts. */
  public Future<Counted> count(Event event) {
    Future<List<Outcome>> outcome;
    if (event instanceof Event.Crawl) {
      node.metrics().events(Outcome.BOT);
      outcome = catchUp().map(List.of(Outcome.BOT));
    } else {
      outcome = append(Write.of(List.of(event)));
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
  public Future<List<Outcome>> write(Write write) {
    if (write.size() == 0) {
      return succeededFuture(List.of());
    } else if (write.hasJob() && windows.jobs().size() >= MAX_JOBS) {
      return failedFuture(
          Problem.unavailable(MAX_JOBS + " merges, deletes and erasures are waiting already"));
    }
    return write.needsFlush()
        ? append(write).compose(outcomes -> awaitFlush(write.hasJob()).map(outcomes))
        : append(write);
  }

  private Future<List<Outcome>> append(Write write) {
    return node.admission().admitWrite(write.size(), () -> session.write(write));
  }

  public Future<Reading> read(List<Subject> ids, @Nullable String user) {
    return node.admission()
        .admit(
            ids.size(),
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
        ? bounded(flusher::head)
            .compose(head -> reader.afterReplay(() -> reader.read(ids, user, head.secret())))
        : reader.read(ids, user, recovery.secret());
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

  /** Trimmed entries may name a user whose erasure is about to be answered. */
  private Future<Void> awaitFlush(boolean jobsToo) {
    return scheduler
        .await(windows.lastUsed(), jobsToo)
        .compose(flushed -> journal.finishTrim())
        .compose(
            flushed ->
                windows.awaited() >= windows.retired()
                    ? succeededFuture()
                    : session.append(() -> new Entry.Awaited(windows.retired())));
  }

  public FlushPause pause() {
    return new FlushPause(node, this, flusher);
  }

  public SpaceRestore restore() {
    return new SpaceRestore(node, this, session, flusher);
  }

  /** A subject's stored total and days. */
  public Future<Rows> storedDays(Subject subject, int from, int to) {
    return bounded(() -> node.countsOf(space.name(), subject, from, to));
  }

  boolean takesWrites() {
    return recovery.isDone() && !windows.isRepairing();
  }

  public Future<Head> head() {
    return flusher.head();
  }

  public Space space() {
    return space;
  }

  public Store store() {
    return node.store();
  }

  public Indexes indexes() {
    return node.indexes();
  }

  public Secret secret() {
    return recovery.secret();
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
  public long generation() {
    return windows.generation();
  }

  /** Limits a read of the store to the time that any other wait has. */
  public <T> Future<T> bounded(Supplier<Future<T>> read) {
    return inTime(
        node.admission()
            .admitScan(read)
            .recover(
                failure -> failedFuture(failure instanceof Problem ? failure : RowLoader.AWAY)));
  }

  Future<Void> start() {
    return recovery
        .start()
        .compose(
            recovered ->
                new Upgrade(node.loop(), space.name()).finish(flusher::head, this::flushOnce));
  }

  private Future<Void> flushOnce() {
    return session.sync().compose(current -> scheduler.await(windows.open().number(), false));
  }

  void onTimer() {
    if (!recovery.isDone()) {
      return;
    }
    if (!windows.isFlushed() || ++ticks % TICKS_PER_POLL == 0) {
      session.sync().onSuccess(current -> scheduler.onTimer());
    }
    long now = now();
    if (now - expiredAt >= EXPIRY_MILLIS) {
      expiredAt = now;
      journal.expire(now).onFailure(failure -> node.metrics().fault("expiry"));
    }
  }

  void watch() {
    session.watch();
    recovery.watch();
    if (recovery.isDone()) {
      scheduler.watch();
    }
  }

  private void broke(Throwable cause) {
    scheduler.failWaiters(JournalSession.AWAY);
    recovery.broke(cause);
  }
}
