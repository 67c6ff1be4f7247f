package dev.tally.counter.append;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tally.async.Sequence;
import dev.tally.counter.live.Effect;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.Admission;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.journal.Marks;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.store.Rows;
import dev.tally.store.Traits;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's conversation with one space's journal, one call at a time. Whatever arrives during a
 * call makes up the next, so batches grow with the load and no timer delays a lone request. Every
 * reply brings the entries of other nodes, which keeps the windows current.
 */
public final class JournalSession {
  public static final Problem AWAY = Problem.unavailable("the journal is away");
  public static final Problem LOST = Problem.unavailable("the journal was emptied or rolled back");
  public static final Problem RULES_CHANGED = Problem.unavailable("the space's rules have changed");
  public static final Problem OTHER_IDS =
      Problem.unavailable("the space's rule for ids is changing, or differs between nodes");
  public static final Problem UNREADABLE =
      Problem.unavailable("the journal holds an entry that cannot be read");

  private static final Problem DISCONNECTED =
      Problem.unavailable("the journal's connection closed, or its master moved");

  /** An idle node looks this often for a loss, a roll call, and what a dead node left. */
  private static final long POLL_MILLIS = 3000, POLL_MILLIS_WHILE_KEEPING = 500;

  /** The journal that is open. */
  public record Link(long name, Journal.Opened opened) {}

  private final Node node;
  private final Journal journal;
  private final Windows windows;
  private final RowLoader loader;
  private final Consumer<Throwable> broken;
  private final SentBatches sent;
  private final WriteQueue writes;
  private final AppendQueue queue;

  /** Both null while the journal is not open. */
  private @Nullable Link link;

  private Journal.@Nullable Cursor cursor;

  /** Null until recovery lets writes in. */
  private @Nullable Traits traits;

  /** Shared by all who wait for the next call. */
  private @Nullable Promise<Void> nextSync;

  /** Why it must close once the call in flight is over. */
  private @Nullable Throwable interruption;

  private long discards;
  private long ruleChanges;
  private long calledAt;
  private boolean away;
  private boolean behind;

  /** Those in flight, and one whose reply is being used. */
  private int calls;

  private boolean woken;

  /**
   * @param broken told when the journal must be opened again
   */
  public JournalSession(
      Node node,
      Supplier<Space> space,
      Journal journal,
      Windows windows,
      RowLoader loader,
      Consumer<Throwable> broken) {
    this.node = node;
    this.journal = journal;
    this.windows = windows;
    this.loader = loader;
    this.broken = broken;
    sent = new SentBatches(node.random().nextLong());
    writes = new WriteQueue(windows, loader, this::wake);
    queue = new AppendQueue(node, space, windows, writes, sent);
  }

  public Admission.Held held() {
    return windows.held().plus(new Admission.Held(0, 0, sent.bytes(), Long.MAX_VALUE));
  }

  /** Opens the journal and begins to replay it. Until then the old windows serve stale reads. */
  public Future<Void> open(long name) {
    return journal
        .open(name, node.random().nextLong(), new Entry.Seal(0).encode())
        .onFailure(failure -> refuseAll())
        .map(
            opened -> {
              away = false;
              link = new Link(name, opened);
              rewind(opened.epoch());
              return null;
            });
  }

  /** Until it is opened again, writes fail at once and reads are stale. */
  public void refuseAll() {
    away = true;
    writes.failAll(AWAY);
    Promise<Void> sync = nextSync;
    nextSync = null;
    if (sync != null) {
      sync.tryFail(AWAY);
    }
  }

  public void failWaitingWrites(Problem problem) {
    writes.failAll(problem);
  }

  private void rewind(long epoch) {
    windows.reset();
    cursor = Journal.Cursor.start(epoch);
    behind = true;
    wake();
  }

  public void acceptWrites(Traits hashing) {
    traits = hashing;
    discards = windows.discards();
    wake();
  }

  /** Call it just before the head is read: a later change of its choices closes the session. */
  public void expectRules() {
    ruleChanges = windows.ruleChanges();
  }

  /**
   * Tells the other nodes that this one is about to change what the head says of ids, choices or
   * trending.
   */
  public Future<Void> announceRules() {
    return append(Entry.RulesChanged::new).onSuccess(own -> ruleChanges++);
  }

  /** In case the journal has lost that notice. */
  public void checkRules(Traits stored) {
    if (traits != null && !traits.hasRulesOf(stored)) {
      interrupt(RULES_CHANGED);
    }
  }

  public boolean acceptsWrites() {
    return traits != null;
  }

  /** Null unless it is open, and stays so. */
  public @Nullable Link link() {
    return interruption == null ? link : null;
  }

  /** Whether it has been open ever since it gave this link. */
  @SuppressWarnings("ReferenceEquality")
  public boolean isStill(@Nullable Link earlier) {
    return earlier != null && earlier == link();
  }

  public boolean isOpen() {
    return link != null;
  }

  public boolean isShared() {
    return journal.isShared();
  }

  public boolean isReplaying() {
    return cursor != null && behind;
  }

  public SentBatches sent() {
    return sent;
  }

  /** Whether the journal lacks a batch that this node has acknowledged. */
  public boolean hasLostBatches() {
    return sent.hasAfter(windows.lastBatch(sent.writer()));
  }

  public Future<List<Effect>> write(Write write) {
    int weight = write.weight();
    return node.admission().admitWrite(weight, () -> enqueue(write, weight));
  }

  private Future<List<Effect>> enqueue(Write write, int weight) {
    if (away) {
      return failedFuture(AWAY);
    }
    wake();
    return queue.add(write, weight, traits);
  }

  /** Appends an entry of the flush protocol, which is a fence. */
  public Future<Void> append(Supplier<Entry> entry) {
    return control(
        () -> Optional.of(new AppendQueue.Made(entry.get(), Marks.NONE, Journal.Fence.RAISE)));
  }

  private Future<Void> control(Supplier<Optional<AppendQueue.Made>> entry) {
    if (away) {
      return failedFuture(AWAY);
    }
    wake();
    return queue.add(entry);
  }

  /** Appends again what the journal has lost. */
  public Future<Void> resend(Traits hashing) {
    return Sequence.repeat(
        () ->
            sync()
                .compose(
                    current ->
                        hasLostBatches() ? resendSome(hashing).map(true) : succeededFuture(false)));
  }

  private Future<Void> resendSome(Traits hashing) {
    long last = windows.lastBatch(sent.writer());
    long retirements = windows.retirements();
    ResentBatch batch = new ResentBatch(hashing, sent.after(last));
    List<RowKey.Pair> pairs = batch.pairs();
    Future<Rows> stored =
        pairs.isEmpty()
            ? succeededFuture(Rows.NONE)
            : loader.loadNow(pairs).map(RowLoader.Loaded::rows);
    return stored.compose(
        rows ->
            control(
                () -> {
                  if (retirements != windows.retirements()
                      || last != windows.lastBatch(sent.writer())) {
                    return Optional.empty();
                  }
                  BatchBuilder.Built built =
                      batch.build(
                          sent.writer(),
                          node.clock().millis(),
                          requireNonNull(link).opened().life(),
                          pair -> requireNonNullElse(windows.like(pair), rows.like(pair)));
                  return Optional.of(
                      new AppendQueue.Made(built.entry(), built.marks(), built.fence()));
                }));
  }

  /** Completes once the windows hold every write that any node acknowledged before now. */
  public Future<Void> sync() {
    if (away) {
      return failedFuture(AWAY);
    }
    if (!journal.isShared() && cursor != null && !behind) {
      return succeededFuture();
    }
    if (nextSync == null || nextSync.future().isComplete()) {
      nextSync = Promise.promise();
      node.deadlines().limit(nextSync, AWAY);
      wake();
    }
    return nextSync.future();
  }

  /** Wipes the journal, unless it holds an event that the store lacks. Gives whether it did. */
  public Future<Boolean> wipeIfFlushed() {
    return cursor == null || behind || !windows.isFlushed()
        ? succeededFuture(false)
        : journal.wipe(cursor);
  }

  /** Sends this node through recovery. */
  public void interrupt(Throwable cause) {
    if (link != null && interruption == null) {
      traits = null;
      interruption = cause;
      if (calls == 0) {
        close(cause);
      }
    }
  }

  /** Forgets those who have given up. Others may wait for a ration, or another node's job. */
  public void watch() {
    long idleMillis = node.loop().millis() - calledAt;
    if (queue.dropEnded()
        || (link != null
            && idleMillis >= (sent.hasAfter(0) ? POLL_MILLIS_WHILE_KEEPING : POLL_MILLIS))) {
      sync();
      wake();
    }
  }

  private void wake() {
    if (!woken) {
      woken = true;
      node.loop().soon(this::pump);
    }
  }

  private void pump() {
    woken = false;
    if (traits != null) {
      writes.lookUp(traits);
    }
    if (calls == 0) {
      call();
    }
  }

  /**
   * For the moment before a landed batch is folded, so that the journal need not wait for that. The
   * next batch is then made without it, just as another node's would be.
   */
  private void callAhead(Journal.Draft landed) {
    if (traits != null
        && landed.fence() == Journal.Fence.RESPECT
        // Under pressure, the landed batch must first be charged to the ration.
        && !node.admission().isPressing()
        && queue.isPlain()
        && breach() == null) {
      writes.lookUp(traits);
      call();
    }
  }

  private void call() {
    Journal.Cursor from = cursor;
    if (from == null || link == null) {
      return;
    }
    AppendQueue.Call call =
        behind
            ? null
            : queue.next(
                traits,
                journal.isShared() ? OptionalLong.of(link.opened().life()) : OptionalLong.empty());
    Promise<Void> sync = nextSync;
    if (call == null && sync == null && !behind) {
      return;
    }
    nextSync = null;
    calls++;
    calledAt = node.loop().millis();
    (call == null ? journal.read(from) : journal.append(from, call.draft()))
        .onComplete(reply -> replied(from, call, sync, reply));
  }

  private void replied(
      Journal.Cursor from,
      AppendQueue.@Nullable Call call,
      @Nullable Promise<Void> sync,
      AsyncResult<Journal.Reply> reply) {
    Throwable fault = null;
    boolean current = false;
    if (reply.cause() instanceof Problem refusal && call != null) {
      call.refused().accept(refusal);
    } else if (reply.failed()) {
      // The draft may yet land, so it is never sent again: its callers wait out their deadline.
      fault = reply.cause();
    } else if (reply.result() instanceof Journal.Page page) {
      try {
        fault = follow(from, page, call);
      } catch (RuntimeException e) {
        // Thrown on, it would leave this session busy for ever.
        fault = e;
      }
      current = !page.more();
    } else {
      if (call != null) {
        call.declined().run();
      }
      fault =
          switch ((Journal.Break) reply.result()) {
            case TRIMMED -> {
              rewind(from.epoch());
              yield null;
            }
            case LOST -> LOST;
            case DISCONNECTED -> DISCONNECTED;
          };
    }
    calls--;
    fault = fault != null ? fault : interruption;
    if (fault != null && calls == 0) {
      close(fault);
    } else if (fault != null) {
      interrupt(fault);
    }
    if (sync != null && current && fault == null) {
      sync.tryComplete();
    } else if (sync != null) {
      sync().onComplete(done -> sync.tryComplete(), sync::tryFail);
    }
    wake();
  }

  /** Gives the reason to close, if there is one. */
  private @Nullable Throwable follow(
      Journal.Cursor from, Journal.Page page, AppendQueue.@Nullable Call call) {
    Journal.Cursor at = from;
    for (Journal.Logged logged : page.entries()) {
      at = new Journal.Cursor(from.epoch(), logged.seq(), logged.id());
      try {
        windows.apply(at, Entry.decode(logged.body()), logged.body().length, logged.report());
      } catch (RuntimeException e) {
        refuseAll();
        return new IllegalStateException(
            "its entry " + logged.seq() + " cannot be read (" + e + ")", UNREADABLE);
      }
    }
    cursor = at;
    behind = page.more();
    if (!behind) {
      windows.reachedEnd();
    }
    byte[] report = page.report();
    if (call != null && report != null) {
      cursor = new Journal.Cursor(from.epoch(), at.seq() + 1, call.draft().id());
      callAhead(call.draft());
      call.landed().accept(cursor, report);
    } else if (call != null) {
      call.declined().run();
    }
    sent.release(windows.stored());
    node.admission().measure();
    return breach();
  }

  /** What in the windows calls for a recovery. */
  private @Nullable Problem breach() {
    if (traits != null && ruleChanges != windows.ruleChanges()) {
      return RULES_CHANGED;
    }
    return traits != null && !behind && (discards != windows.discards() || hasLostBatches())
        ? LOST
        : null;
  }

  private void close(Throwable cause) {
    link = null;
    cursor = null;
    traits = null;
    interruption = null;
    broken.accept(cause);
  }
}
