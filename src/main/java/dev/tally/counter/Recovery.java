package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.model.Secret;
import dev.tally.model.Space;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/**
 * The one path for a start, a reconnect and a break in the journal: open it, replay it, raise the
 * head's version, finish a pending flush, move the window above the store, and only then write.
 */
final class Recovery {
  private static final long RETRY_MILLIS = 300;

  private final Node node;
  private final Space space;
  private final Ledger ledger;
  private final Lane lane;
  private final Flusher flusher;
  private final Alarm alarm;
  private @Nullable Secret secret;
  private boolean needed;
  private boolean running;
  private long breaks;
  private long retryAt;

  Recovery(Node node, Space space, Ledger ledger, Lane lane, Flusher flusher) {
    this.node = node;
    this.space = space;
    this.ledger = ledger;
    this.lane = lane;
    this.flusher = flusher;
    alarm =
        new Alarm(space.name(), "journal", "writes get 503 until it is recovered", node.metrics());
  }

  Secret secret() {
    return requireNonNull(secret);
  }

  boolean isDone() {
    return !needed && !running;
  }

  /** Unlike a later recovery, it fails for good, so that a wrong setting stops the start. */
  Future<Void> start() {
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
    return Flusher.OVERTAKEN.equals(failure) || lane.isReplaying();
  }

  void broke(Throwable cause) {
    alarm.raise(cause);
    breaks++;
    needed = true;
    watch();
  }

  void watch() {
    if (!needed || running || node.loop().millis() < retryAt) {
      return;
    }
    running = true;
    attempt()
        .onComplete(
            (done, failure) -> {
              running = false;
              if (failure == null) {
                alarm.clear();
              } else if (!isTransient(failure)) {
                alarm.raise(failure);
                retryAt = node.loop().millis() + RETRY_MILLIS;
              }
              node.loop().soon(this::watch);
            });
  }

  private Future<Void> attempt() {
    long breaksBefore = breaks;
    return (lane.isOpen() ? Future.<Void>succeededFuture() : lane.open())
        .compose(open -> lane.sync())
        .compose(replayed -> flusher.head())
        .compose(this::raise)
        .compose(flusher::settle)
        .compose(
            head -> {
              if (breaks != breaksBefore) {
                return failedFuture(Flusher.OVERTAKEN);
              }
              needed = false;
              ledger.forgetFlush();
              secret = head.secret();
              lane.acceptWrites(head.secret());
              return succeededFuture();
            });
  }

  private Future<Head> raise(Head head) {
    if (head.urlIds() != space.urlIds() && (head.upTo() > 0 || ledger.lastUsed() > 0)) {
      String ids = head.urlIds() ? "url" : "exact";
      return failedFuture(
          new IllegalStateException(
              "spaces." + space.name() + ".ids must stay " + ids + ", since the space holds data"));
    }
    return flusher.swap(head.raise(space, node.random().nextLong()));
  }
}
