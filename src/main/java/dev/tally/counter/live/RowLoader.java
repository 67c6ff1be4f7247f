package dev.tally.counter.live;

import static io.vertx.core.Future.failedFuture;

import dev.tally.async.Deadlines;
import dev.tally.counter.node.FaultLog;
import dev.tally.counter.node.Node;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers lookups of stored rows into few calls, and caches the all-time rows among them. */
public final class RowLoader {
  public static final Problem AWAY = Problem.unavailable("the store is away");

  /** A second call keeps the store busy while the first one's answer is used. */
  private static final int MAX_CALLS = 2;

  private static final int KEYS_PER_CALL = 4000;
  private static final int GATHER_SHARE = 4;
  private static final long GATHER_MILLIS = 4;

  /**
   * @param retirements how many there had been when the call began; the rows may lack later ones
   */
  public record Loaded(Rows rows, long retirements) {}

  private record Ask(List<? extends RowKey> keys, Promise<Loaded> promise) {}

  private final Node node;
  private final String space;
  private final Windows windows;
  private final KnownRows known;
  private final FaultLog faults;
  private final Deque<Ask> asks = new ArrayDeque<>();
  private int calls;
  private long gatherUntil;
  private long answeringUntil;
  private long progressAt;
  private boolean woken;
  private boolean timed;
  private boolean failing;

  public RowLoader(Node node, String space, Windows windows, KnownRows known) {
    this.node = node;
    this.space = space;
    this.windows = windows;
    this.known = known;
    gatherUntil = node.loop().millis();
    answeringUntil = gatherUntil;
    faults = new FaultLog(space, "lookup", "likes and uncached reads get 503", node.metrics());
  }

  /** The subject's stored total, if it need not be loaded. */
  public Row.@Nullable Count cached(Subject subject) {
    return known.total(subject);
  }

  /** For one answer, which may wait a moment for others' lookups. */
  public Future<Loaded> load(List<? extends RowKey> keys) {
    boolean stalled =
        calls == MAX_CALLS && node.loop().millis() - progressAt > Deadlines.WAIT_MILLIS;
    if (stalled || (failing && calls > 0)) {
      faults.raise(AWAY);
      return failedFuture(AWAY);
    }
    Promise<Loaded> promise = Promise.promise();
    node.deadlines().limit(promise, AWAY);
    asks.add(new Ask(keys, promise));
    wake();
    return promise.future();
  }

  /** For a write, which others queue behind. */
  public Future<Loaded> loadNow(List<? extends RowKey> keys) {
    gatherUntil = node.loop().millis();
    return load(keys);
  }

  /** Whether the store has answered within the last second. */
  public boolean isAnswering() {
    return node.loop().millis() < answeringUntil;
  }

  private void wake() {
    if (!woken && calls < MAX_CALLS && !asks.isEmpty()) {
      woken = true;
      node.loop().soon(this::call);
    }
  }

  /** A call costs as much as dozens of keys, so a few cache misses among many requests gather. */
  private boolean gathers() {
    long left =
        asks.size() * GATHER_SHARE < node.admission().waiting()
            ? gatherUntil - node.loop().millis()
            : 0;
    if (left > 0 && !timed) {
      timed = true;
      node.loop()
          .after(
              left,
              () -> {
                timed = false;
                wake();
              });
    }
    return left > 0;
  }

  private void call() {
    woken = false;
    if (gathers()) {
      return;
    }
    List<Ask> taken = new ArrayList<>();
    Set<RowKey> keys = new HashSet<>();
    while (!asks.isEmpty() && keys.size() < KEYS_PER_CALL) {
      Ask ask = asks.remove();
      if (!ask.promise().future().isComplete()) {
        taken.add(ask);
        keys.addAll(ask.keys());
      }
    }
    if (taken.isEmpty()) {
      return;
    }
    long now = node.loop().millis();
    gatherUntil = now + GATHER_MILLIS;
    if (calls++ == 0) {
      progressAt = now;
    }
    long retirements = windows.retirements();
    node.store().get(space, keys).onComplete(found -> answer(taken, keys, retirements, found));
    wake();
  }

  private void answer(
      List<Ask> taken, Set<RowKey> keys, long retirements, AsyncResult<List<Row>> found) {
    calls--;
    progressAt = node.loop().millis();
    failing = found.failed();
    answeringUntil = failing ? progressAt : progressAt + 1000;
    wake();
    if (found.failed()) {
      faults.raise(found.cause());
      taken.forEach(ask -> ask.promise().tryFail(AWAY));
      return;
    }
    faults.clear();
    Loaded loaded = new Loaded(new Rows(found.result()), retirements);
    if (retirements == windows.retirements()) {
      for (RowKey key : keys) {
        if (key instanceof RowKey.Count count && count.isTotal()) {
          known.loaded(count, loaded.rows());
        }
      }
    }
    taken.forEach(ask -> ask.promise().tryComplete(loaded));
  }
}
