package dev.tally.counter.node;

import static io.vertx.core.Future.failedFuture;

import com.google.common.primitives.Doubles;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Measures what a node holds against its limits. */
public final class Admission {
  private static final Problem BUSY =
      Problem.unavailable("the service is full: too many requests are waiting");
  private static final Problem FULL =
      Problem.unavailable("the journal is full: the store is away or behind");

  private static final int MAX_SCANS = 1000;
  private static final double PRESSING = 0.5;

  /** The first ration and the least, as shares of the limits. Together they last over a minute. */
  private static final double FIRST_RATION = 0.02;

  private static final double LEAST_RATION = 0.0001;

  /** In rations, of which there are ten a second: well within a write's deadline. */
  private static final int MAX_OVERDRAFT = 8;

  /** The room above this is kept for small writes, so that an import cannot shut out a site. */
  private static final double FULL_FOR_BATCHES = 0.9;

  private static final int MAX_SMALL_WRITE = 100;

  /**
   * What one space holds.
   *
   * @param bytes in the journal
   * @param keptBytes of the batches that this node keeps until they are flushed
   */
  public record Held(long rows, long bytes, long keptBytes, long oldestTime) {
    public static final Held NOTHING = new Held(0, 0, 0, Long.MAX_VALUE);

    public Held plus(Held other) {
      return new Held(
          rows + other.rows,
          bytes + other.bytes,
          keptBytes + other.keptBytes,
          Math.min(oldestTime, other.oldestTime));
    }
  }

  private final Limits limits;
  private final List<Supplier<Held>> spaces = new ArrayList<>();
  private double credit;
  private int waiting;
  private int scans;
  private long filterBytes;

  // Read by the metrics, on another thread.
  private volatile Held held = Held.NOTHING;

  public Admission(Limits limits) {
    this.limits = limits;
  }

  public void watch(Supplier<Held> space) {
    spaces.add(space);
  }

  public void unwatch(Supplier<Held> space) {
    spaces.remove(space);
    measure();
  }

  public void measure() {
    Held sum = Held.NOTHING;
    for (Supplier<Held> space : spaces) {
      sum = sum.plus(space.get());
    }
    held = sum;
  }

  /** Starts a request of this many events or ids if there is room, and counts it until it ends. */
  public <T> Future<T> admit(int size, Supplier<Future<T>> request) {
    if (waiting > 0 && waiting + size > limits.waiting()) {
      return failedFuture(BUSY);
    }
    Future<T> answer = request.get();
    if (answer.isComplete()) {
      return answer;
    }
    waiting += size;
    return answer.andThen((result, failure) -> waiting -= size);
  }

  /** Counts a scan until the store is done with it, even if its caller has given up. */
  public <T> Future<T> admitScan(Supplier<Future<T>> scan) {
    if (scans >= MAX_SCANS) {
      return failedFuture(BUSY);
    }
    Future<T> answer = scan.get();
    scans++;
    return answer.andThen((result, failure) -> scans--);
  }

  public <T> Future<T> admitWrite(int size, Supplier<Future<T>> write) {
    boolean full = share() >= (size > MAX_SMALL_WRITE ? FULL_FOR_BATCHES : 1);
    return full ? failedFuture(FULL) : admit(size, write);
  }

  /** Takes memory for a filter of rows if half the cache's worth is not used up, or returns it. */
  public boolean reserveFilter(long more) {
    boolean fits = filterBytes + more <= limits.cacheBytes() / 2;
    filterBytes += fits ? more : 0;
    return fits;
  }

  /** Whether flushing should not wait for the timer. The other half takes writes meanwhile. */
  public boolean isPressing() {
    return share() >= PRESSING;
  }

  /**
   * Hands out a little of the room that is left. Writes that outrun a flush then slow down to its
   * pace, where they would fill the journal and be refused.
   *
   * <p>How long the flush will take is unknown. Rations shrink with the square of the room, so that
   * half of it is left whenever the time doubles. What a batch overdraws, the next ones wait for.
   */
  public void ration() {
    double room = Math.min(1, (1 - share()) / (1 - PRESSING));
    double ration = Math.max(LEAST_RATION, FIRST_RATION * room * room);
    credit = ration + Doubles.constrainToRange(credit, -MAX_OVERDRAFT * ration, 0);
  }

  /** Charges this node's own batch. Other nodes have their own rations. */
  public void spend(Held more) {
    credit -= isPressing() ? share(more) : 0;
  }

  /** Whether the next batch must wait for the next ration. */
  public boolean isRationSpent() {
    return credit < 0 && isPressing();
  }

  private double share() {
    return share(held);
  }

  private double share(Held some) {
    return Doubles.max(
        (double) some.rows() / limits.unflushedRows(),
        (double) some.bytes() / limits.unflushedBytes(),
        (double) some.keptBytes() / limits.keptBytes());
  }

  public int waiting() {
    return waiting;
  }

  public long rows() {
    return held.rows();
  }

  long bytes() {
    return held.bytes();
  }

  double oldestSeconds(long now) {
    return Math.max(0, now - held.oldestTime()) / 1000.0;
  }
}
