package dev.tally.simulation;

import java.util.EnumSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Simulated time and chance. Everything happens here, on one thread, in the seed's order. */
final class World {
  private static final int MAX_STEPS = 2_000_000;

  private record Step(long time, long order, Runnable task) implements Comparable<Step> {
    @Override
    public int compareTo(Step other) {
      return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
    }
  }

  final SplittableRandom random;
  final Set<Fault> faults = EnumSet.noneOf(Fault.class);

  private final PriorityQueue<Step> steps = new PriorityQueue<>();
  private final Consumer<String> trace;
  private long now;
  private long order;
  private AssertionError violation;

  /**
   * @param trace told what happens; null for no account
   */
  World(long seed, Consumer<String> trace) {
    random = new SplittableRandom(seed);
    this.trace = trace;
  }

  long now() {
    return now;
  }

  void after(long millis, Runnable task) {
    steps.add(new Step(now + millis, order++, task));
  }

  void runFor(long millis) {
    long end = now + millis;
    while (!steps.isEmpty() && steps.element().time() <= end) {
      Step step = steps.remove();
      now = step.time();
      step.task().run();
      check(order < MAX_STEPS, () -> "something spins");
      if (violation != null) {
        throw violation;
      }
    }
    now = end;
  }

  void runUntil(String goal, BooleanSupplier reached) {
    for (long end = now + 120_000; !reached.getAsBoolean(); runFor(100)) {
      if (now > end) {
        throw new AssertionError("two minutes were not enough until " + goal);
      }
    }
  }

  /** Does not throw at once, since a future would swallow that. */
  void check(boolean holds, Supplier<String> otherwise) {
    if (!holds && violation == null) {
      violation = new AssertionError("at " + now + " ms: " + otherwise.get());
    }
  }

  void log(Supplier<String> line) {
    if (trace != null) {
      trace.accept(now + " " + line.get());
    }
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
