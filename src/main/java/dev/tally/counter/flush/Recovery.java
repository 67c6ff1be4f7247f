package dev.tally.counter.flush;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.async.Sequence;
import dev.tally.counter.append.JournalSession;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.FaultLog;
import dev.tally.counter.node.Node;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.store.Head;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/**
 * The one path for a start, a reconnect and a break in the journal: open it, replay it, raise the
 * head's version, finish a pending flush, move the window above the store, and only then write.
 */
public final class Recovery {
  private static final long RETRY_MILLIS = 300;

  private final Node node;
  private final Space space;
  private final Windows windows;
  private final JournalSession session;
  private final Flusher flusher;
  private final FaultLog faults;
  private @Nullable Secret secret;
  private boolean needed;
  private boolean running;
  private long breaks;
  private long retryAt;

  public Recovery(
      Node node, Space space, Windows windows, JournalSession session, Flusher flusher) {
    this.node = node;
    this.space = space;
    this.windows = windows;
    this.session = session;
    this.flusher = flusher;
    faults =
        new FaultLog(
            space.name(), "journal", "writes get 503 until it is recovered", node.metrics());
  }

  public Secret secret() {
    return requireNonNull(secret);
  }

  public boolean isDone() {
    return !needed && !running;
  }

  /** Unlike a later recovery, it fails for good, so that a wrong setting stops the start. */
  public Future<Void> start() {
    running = true;
    return Sequence.repeat(
            () ->
                attempt()
                    .map(false)
                    .recover(
                        failure ->
                            isTransient(failure) ? succeededFuture(true) : failedFuture(failure)))
        .onSuccess(done -> running = false);
  }

  private boolean isTransient(Throwable failure) {
    return Flusher.OVERTAKEN.equals(failure) || session.isReplaying();
  }

  public void broke(Throwable cause) {
    faults.raise(cause);
    breaks++;
    needed = true;
    watch();
  }

  public void watch() {
    if (!needed || running || node.loop().millis() < retryAt) {
      return;
    }
    running = true;
    attempt()
        .onComplete(
            (done, failure) -> {
              running = false;
              if (failure == null) {
                faults.clear();
              } else if (!isTransient(failure)) {
                faults.raise(failure);
                retryAt = node.loop().millis() + RETRY_MILLIS;
              }
              node.loop().soon(this::watch);
            });
  }

  private Future<Void> attempt() {
    long breaksBefore = breaks;
    return (session.isOpen() ? Future.<Void>succeededFuture() : session.open())
        .compose(open -> session.sync())
        .compose(replayed -> flusher.head())
        .compose(this::raise)
        .compose(flusher::settle)
        .compose(
            head -> {
              if (breaks != breaksBefore) {
                return failedFuture(Flusher.OVERTAKEN);
              }
              needed = false;
              windows.forgetFlush();
              secret = head.secret();
              session.acceptWrites(head.secret());
              return succeededFuture();
            });
  }

  private Future<Head> raise(Head head) {
    if (head.urlIds() != space.urlIds() && (head.upTo() > 0 || windows.lastUsed() > 0)) {
      String ids = head.urlIds() ? "url" : "exact";
      return failedFuture(
          new IllegalStateException(
              "spaces." + space.name() + ".ids must stay " + ids + ", since the space holds data"));
    }
    return flusher.swap(head.raise(space, node.random().nextLong()));
  }
}
