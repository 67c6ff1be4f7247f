package dev.tally.counter.append;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.append.AppendQueue.Call;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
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

  private final Node node;
  private final Journal journal;
  private final Windows windows;
  private final Consumer<Throwable> broken;
  private final WriteQueue writes;
  private final AppendQueue queue;

  /** Null while the journal is not open. */
  private Journal.@Nullable Cursor cursor;

  /** Null until recovery lets writes in. */
  private @Nullable Secret secret;

  /** Shared by all who wait for the next call. */
  private @Nullable Promise<Void> nextSync;

  private boolean away;
  private boolean behind;
  private boolean busy;
  private boolean woken;

  /**
   * @param broken told when the journal must be opened again
   */
  public JournalSession(
      Node node,
      Space space,
      Journal journal,
      Windows windows,
      RowLoader loader,
      Consumer<Throwable> broken) {
    this.node = node;
    this.journal = journal;
    this.windows = windows;
    this.broken = broken;
    writes = new WriteQueue(windows, loader, this::wake);
    queue = new AppendQueue(node, space, windows, writes);
  }

  /** Opens the journal and begins to replay it. Until then the old windows serve stale reads. */
  public Future<Void> open() {
    return journal
        .open(node.random().nextLong(), new Entry.Seal(0).encode())
        .onFailure(failure -> giveUp())
        .map(
            epoch -> {
              away = false;
              rewind(epoch);
              return null;
            });
  }

  private void giveUp() {
    away = true;
    writes.failAll(AWAY);
    Promise<Void> sync = nextSync;
    nextSync = null;
    if (sync != null) {
      sync.tryFail(AWAY);
    }
  }

  private void rewind(long epoch) {
    windows.reset();
    cursor = Journal.Cursor.start(epoch);
    behind = true;
    wake();
  }

  public void acceptWrites(Secret hashing) {
    secret = hashing;
    wake();
  }

  public boolean isOpen() {
    return cursor != null;
  }

  public boolean isReplaying() {
    return cursor != null && behind;
  }

  public Future<List<Outcome>> write(Write write) {
    if (away) {
      return failedFuture(AWAY);
    }
    wake();
    return queue.add(write, secret);
  }

  public Future<Void> append(Supplier<Entry> entry) {
    if (away) {
      return failedFuture(AWAY);
    }
    wake();
    return queue.add(entry);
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

  /** Reads the journal even if no other node shares it, and so learns of a wipe. */
  public void recheck() {
    behind = true;
    wake();
  }

  /** Forgets those who have given up. Others may wait for a ration, or another node's job. */
  public void watch() {
    if (queue.dropEnded()) {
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
    if (secret != null) {
      writes.lookUp(secret);
    }
    Journal.Cursor from = cursor;
    if (busy || from == null) {
      return;
    }
    Call call = behind ? null : queue.next(secret);
    Promise<Void> sync = nextSync;
    if (call == null && sync == null && !behind) {
      return;
    }
    nextSync = null;
    busy = true;
    (call == null ? journal.read(from) : journal.append(from, call.draft()))
        .onComplete(reply -> replied(from, call, sync, reply));
  }

  private void replied(
      Journal.Cursor from,
      @Nullable Call call,
      @Nullable Promise<Void> sync,
      AsyncResult<Journal.Reply> reply) {
    busy = false;
    boolean current = false;
    if (reply.cause() instanceof Problem refusal && call != null) {
      call.refused().accept(refusal);
    } else if (reply.failed()) {
      // The draft may yet land, so it is never sent again: its callers wait out their deadline.
      close(reply.cause());
    } else if (reply.result() instanceof Journal.Page page) {
      follow(from, page, call);
      current = !page.more();
    } else {
      if (call != null) {
        call.declined().run();
      }
      if (reply.result() == Journal.Break.TRIMMED) {
        rewind(from.epoch());
      } else {
        close(
            new IllegalStateException(
                reply.result() == Journal.Break.LOST
                    ? "it was emptied or rolled back; unless by a restore, unflushed events may be lost"
                    : "its connection closed, or its master moved"));
      }
    }
    if (sync != null && current) {
      sync.tryComplete();
    } else if (sync != null) {
      sync().onComplete(done -> sync.tryComplete(), sync::tryFail);
    }
    wake();
  }

  private void follow(Journal.Cursor from, Journal.Page page, @Nullable Call call) {
    Journal.Cursor at = from;
    for (Journal.Logged logged : page.entries()) {
      at = new Journal.Cursor(from.epoch(), logged.seq(), logged.id());
      windows.apply(at, Entry.decode(logged.body()), logged.body().length, logged.report());
    }
    cursor = at;
    behind = page.more();
    if (!behind) {
      windows.reachedEnd();
    }
    byte[] report = page.report();
    if (call != null && report != null) {
      cursor = new Journal.Cursor(from.epoch(), at.seq() + 1, call.draft().id());
      call.landed().accept(cursor, report);
    } else if (call != null) {
      call.declined().run();
    }
    node.admission().measure();
  }

  private void close(Throwable cause) {
    cursor = null;
    secret = null;
    broken.accept(cause);
  }
}
