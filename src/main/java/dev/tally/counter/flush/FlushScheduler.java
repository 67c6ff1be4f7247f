package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.FaultLog;
import dev.tally.counter.node.Node;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides when a space is flushed: on the timer, under pressure, or because a caller waits. */
public final class FlushScheduler {
  /** Under load, flushing may take about one part in this many of the time. */
  private static final int STRETCH = 20;

  private static final long MAX_STRETCH_MILLIS = 30_000;

  /** Below this many events a second the timer is always obeyed. */
  private static final int BUSY_EVENTS_PER_SECOND = 2000;

  /** How long another node's flush is left alone before this one takes it over. */
  private static final long TAKEOVER_MILLIS = 10_000;

  /** How long a caller waits for an export or a recovery to end. */
  private static final long MAX_PAUSE_MILLIS = 30_000;

  private static final long RETRY_MILLIS = 500;

  /**
   * @param window one to flush even if it is empty
   */
  private record Waiter(long window, BooleanSupplier served, long since, Promise<Void> promise) {}

  private final Node node;
  private final Windows windows;
  private final RowLoader loader;
  private final Flusher flusher;
  private final Membership membership;
  private final FaultLog faults;
  private final List<Waiter> waiters = new ArrayList<>();
  private boolean running;
  private boolean probing;

  /**
   * After this node's flush has failed, the unflushed seal is its own, so it waits for no other.
   */
  private long failedAtRetirement = -1;

  private long retryAt;
  private long tickedAt;
  private long itemsAtTick;

  public FlushScheduler(
      Node node,
      String space,
      Windows windows,
      RowLoader loader,
      Flusher flusher,
      Membership membership) {
    this.membership = membership;
    this.node = node;
    this.windows = windows;
    this.loader = loader;
    this.flusher = flusher;
    faults =
        new FaultLog(
            space, "flush", "events stay in the journal until one succeeds", node.metrics());
  }

  /** Completes once this window is in the store, and if asked its jobs are done. */
  public Future<Void> await(long window, boolean jobsToo) {
    return await(
        window,
        () ->
            windows.isWhole()
                && windows.retired() >= window
                && (!jobsToo || windows.jobs().stream().noneMatch(job -> job.window() <= window)));
  }

  /** Completes once no node is expected to append anything again. */
  public Future<Void> awaitSettled() {
    return await(0, membership::isSettled);
  }

  private Future<Void> await(long window, BooleanSupplier served) {
    Waiter waiter = new Waiter(window, served, node.loop().millis(), Promise.promise());
    if (isServed(waiter)) {
      return succeededFuture();
    }
    waiters.add(waiter);
    node.loop().soon(this::run);
    return waiter.promise().future();
  }

  public void onTimer() {
    long now = node.loop().millis();
    boolean busy =
        (windows.itemsSeen() - itemsAtTick) * 1000
            > BUSY_EVENTS_PER_SECOND * Math.max(1000, now - tickedAt);
    tickedAt = now;
    itemsAtTick = windows.itemsSeen();

    long stretched = Math.min(MAX_STRETCH_MILLIS, STRETCH * windows.flushMillis());
    if (!windows.isFlushed()
        && !isAnotherFlushing()
        && !(busy && now - windows.flushedAt() < stretched)) {
      run();
    }
  }

  public void watch() {
    release(this::isServed, null);
    if (!waiters.isEmpty()) {
      probe();
    }
    release(
        waiter ->
            !membership.isSettled() && node.loop().millis() - waiter.since() > MAX_PAUSE_MILLIS,
        Membership.ROLL_CALL);
    if (node.loop().millis() >= retryAt
        && (!waiters.isEmpty() || (isPressed() && !windows.isFlushed() && !isAnotherFlushing()))) {
      run();
    }
  }

  public boolean isRunning() {
    return running;
  }

  public void failWaiters(Problem problem) {
    release(waiter -> true, problem);
  }

  /** A long flush and a frozen store look alike, except to a lookup. */
  private void probe() {
    if (!probing) {
      probing = true;
      loader
          .load(List.of(RowKey.Count.total(Subject.SPACE)))
          .onComplete(
              (loaded, failure) -> {
                probing = false;
                if (failure != null) {
                  failWaiters(RowLoader.AWAY);
                }
              });
    }
  }

  private boolean isPressed() {
    return node.admission().isPressing() || !windows.jobs().isEmpty();
  }

  private boolean isAnotherFlushing() {
    long patience = Math.max(TAKEOVER_MILLIS, 2 * windows.flushMillis());
    return failedAtRetirement != windows.retirements()
        && windows.isFlushing()
        && node.loop().millis() - windows.sealedAt() < patience;
  }

  private void run() {
    if (running || !membership.isSettled()) {
      return;
    }
    running = true;
    long retirements = windows.retirements();

    flusher
        .flush(waiters.stream().mapToLong(Waiter::window).max().orElse(0))
        .onComplete(
            (done, failure) -> {
              failedAtRetirement = failure == null ? -1 : retirements;

              ran(failure);
            });
  }

  private void ran(@Nullable Throwable failure) {
    running = false;
    long now = node.loop().millis();
    release(this::isServed, null);
    if (failure == null
        || Heads.OVERTAKEN.equals(failure)
        || Membership.ROLL_CALL.equals(failure)) {
      faults.clear();
      if (!waiters.isEmpty()) {
        node.loop().soon(this::run);
      }
      return;
    }
    retryAt = now + RETRY_MILLIS;
    if (Flusher.PAUSED.equals(failure)) {
      release(waiter -> now - waiter.since() > MAX_PAUSE_MILLIS, Flusher.PAUSED);
    } else if (Heads.DELETED.equals(failure)) {
      failWaiters(Heads.DELETED);
    } else {
      faults.raise(failure);
      failWaiters(failure instanceof Problem problem ? problem : RowLoader.AWAY);
    }
  }

  private boolean isServed(Waiter waiter) {
    return waiter.served().getAsBoolean();
  }

  private void release(Predicate<Waiter> which, @Nullable Problem problem) {
    if (waiters.isEmpty()) {
      return;
    }
    Map<Boolean, List<Waiter>> split = waiters.stream().collect(Collectors.partitioningBy(which));
    waiters.clear();
    waiters.addAll(requireNonNull(split.get(false)));
    requireNonNull(split.get(true)).forEach(waiter -> waiter.promise().complete(null, problem));
  }
}
