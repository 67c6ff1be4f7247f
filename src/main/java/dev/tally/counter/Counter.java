package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts for one space. Every method runs, and every future completes, on the node's loop. */
public final class Counter {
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
  private final Ledger ledger;
  private final Lane lane;
  private final Reader reader;
  private final Flusher flusher;
  private final Pacer pacer;
  private final Recovery recovery;
  private long ticks;
  private long expiredAt;

  Counter(Node node, Space space, Journal journal, RowCache.Shelf cache) {
    this.node = node;
    this.space = space;
    this.journal = journal;
    ledger = new Ledger(cache, new PairFilter(node, space.name()), node.loop());
    Loader loader = new Loader(node, space.name(), ledger, cache);
    lane = new Lane(node, space, journal, ledger, loader, cache, this::broke);
    reader = new Reader(space, ledger, lane, loader, cache);
    flusher = new Flusher(node, space, ledger, lane);
    pacer = new Pacer(node, space.name(), ledger, loader, flusher);
    recovery = new Recovery(node, space, ledger, lane, flusher);
    node.backlog().watch(ledger::held);
  }

  /** One event, answered with its content's counts. */
  public Future<Counted> count(Event event) {
    Future<List<Outcome>> outcome;
    if (event instanceof Event.Crawl) {
      node.metrics().events(Outcome.BOT);
      outcome = catchUp().map(List.of(Outcome.BOT));
    } else {
      outcome = count(List.of(event));
    }
    return outcome.compose(
        outcomes ->
            inTime(reader.countsNow(event.content()))
                .transform(
                    counts -> succeededFuture(new Counted(outcomes.get(0), counts.result()))));
  }

  public Future<List<Outcome>> count(List<Event> events) {
    return events.isEmpty()
        ? succeededFuture(List.of())
        : write(new Write(events, List.of(), null));
  }

  /**
   * Applies events and edits together, and gives their outcomes in that order. Baselines and jobs
   * change stored rows, so they are answered after the flush that carries them out.
   *
   * @param key makes a repeat of the whole change nothing
   */
  public Future<List<Outcome>> edit(List<Event> events, List<Edit> edits, @Nullable String key) {
    boolean job = edits.stream().anyMatch(Edit.Job.class::isInstance);
    if (job && ledger.jobs().size() >= MAX_JOBS) {
      return failedFuture(
          Problem.unavailable(MAX_JOBS + " merges, deletes and erasures are waiting already"));
    }
    Future<List<Outcome>> written = write(new Write(events, edits, key));
    return job || edits.stream().anyMatch(Edit.Baseline.class::isInstance)
        ? written.compose(outcomes -> awaitFlush(job).map(outcomes))
        : written;
  }

  private Future<List<Outcome>> write(Write write) {
    return node.backlog().admitWrite(write.size(), () -> lane.write(write));
  }

  /** Reads contents, or with {@link Ids#SPACE} the space's totals. */
  public Future<Reading> read(List<String> ids, @Nullable String user) {
    return node.backlog()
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
  private Future<List<Content>> read(List<String> ids, @Nullable String user, boolean current) {
    return user != null && current && !recovery.isDone()
        ? bounded(flusher::head)
            .compose(head -> reader.afterReplay(() -> reader.read(ids, user, head.secret())))
        : reader.read(ids, user, recovery.secret());
  }

  public Future<Edit.Progress> progress(String name) {
    return lane.sync().compose(current -> inTime(reader.progress(name)));
  }

  /** A read is redone whenever a flush overtakes it, and all its tries share one deadline. */
  private <T> Future<T> inTime(Future<T> read) {
    return node.deadlines().within(read, Loader.AWAY);
  }

  /** Learns of other nodes' writes, and gives false if the journal is away. */
  public Future<Boolean> catchUp() {
    return lane.sync().transform(current -> succeededFuture(current.succeeded()));
  }

  /**
   * Completes once everything acknowledged before now is in the store.
   *
   * @param jobsToo also wait for merges, deletes and erasures that are not acknowledged yet
   */
  public Future<Void> flush(boolean jobsToo) {
    return lane.sync().compose(current -> awaitFlush(jobsToo));
  }

  /** Trimmed entries may name a user whose erasure is about to be answered. */
  private Future<Void> awaitFlush(boolean jobsToo) {
    return pacer
        .await(ledger.lastUsed(), jobsToo)
        .compose(flushed -> journal.finishTrim())
        .compose(
            flushed ->
                ledger.awaited() >= ledger.retired()
                    ? succeededFuture()
                    : lane.append(() -> new Entry.Awaited(ledger.retired())));
  }

  /** Flushes, and then pauses flushing on every node. */
  public Future<Lease> lease() {
    return new Lease(node, this, flusher).acquire();
  }

  /** Begins to fill this space from a backup. */
  public Future<Refill> refill(Head.Exported source) {
    return flush(true)
        .compose(flushed -> flusher.head())
        .compose(head -> new Refill(node, this, lane, flusher, head, source).begin());
  }

  /** Whether neither the journal nor the store holds anything of this space. */
  public Future<Boolean> isEmpty() {
    return flush(true).compose(flushed -> Refill.hasNoRows(indexes(), space.name()));
  }

  boolean takesWrites() {
    return recovery.isDone() && !ledger.isRepairing();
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

  public Unflushed unflushed() {
    return new Unflushed(ledger.windows());
  }

  /** The last window that this node knows to be in the store. */
  public long flushedUpTo() {
    return ledger.retired();
  }

  /** Changes when a caller has waited for a flush: what was computed before must not be served. */
  public long generation() {
    return ledger.generation();
  }

  /** Limits a read of the store to the time that any other wait has. */
  public <T> Future<T> bounded(Supplier<Future<T>> read) {
    return inTime(
        node.backlog()
            .admitScan(read)
            .recover(failure -> failedFuture(failure instanceof Problem ? failure : Loader.AWAY)));
  }

  Future<Void> start() {
    return recovery
        .start()
        .compose(
            recovered ->
                new Upgrade(node.loop(), space.name()).finish(flusher::head, this::flushOnce));
  }

  private Future<Void> flushOnce() {
    return lane.sync().compose(current -> pacer.await(ledger.open().number, false));
  }

  void onTimer() {
    if (!recovery.isDone()) {
      return;
    }
    if (!ledger.isFlushed() || ++ticks % TICKS_PER_POLL == 0) {
      lane.sync().onSuccess(current -> pacer.onTimer());
    }
    long now = now();
    if (now - expiredAt >= EXPIRY_MILLIS) {
      expiredAt = now;
      journal.expire(now).onFailure(failure -> node.metrics().fault("expiry"));
    }
  }

  void watch() {
    lane.watch();
    recovery.watch();
    if (recovery.isDone()) {
      pacer.watch();
    }
  }

  private void broke(Throwable cause) {
    pacer.failWaiters(Lane.AWAY);
    recovery.broke(cause);
  }
}
