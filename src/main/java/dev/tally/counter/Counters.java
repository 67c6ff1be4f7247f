package dev.tally.counter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tally.model.Space;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** A node: the counter of every space. It has no timers of its own; its owner calls it. */
public final class Counters {
  /** How often {@link #watch} wants to be called. */
  public static final long WATCH_MILLIS = 100;

  private final Node node;
  private final RowCache cache;
  private final Map<String, Counter> bySpace = new LinkedHashMap<>();

  public Counters(
      List<Space> spaces,
      Stores stores,
      Limits limits,
      Loop loop,
      InstantSource clock,
      RandomGenerator random,
      MeterRegistry registry) {
    Backlog backlog = new Backlog(limits);
    cache = new RowCache(limits.cacheBytes(), clock.millis());
    Metrics metrics = new Metrics(registry, backlog, cache, clock);
    node =
        new Node(
            stores.store(),
            stores.indexes(),
            loop,
            clock,
            random,
            new Deadlines(loop),
            backlog,
            metrics);
    for (Space space : spaces) {
      bySpace.put(
          space.name(),
          new Counter(node, space, stores.journals().apply(space.name()), cache.new Shelf()));
    }
  }

  public Future<Void> start() {
    return Sequence.each(
        Lists.partition(all(), 16), some -> Future.all(some.stream().map(Counter::start).toList()));
  }

  public Counter of(Space space) {
    return requireNonNull(bySpace.get(space.name()));
  }

  public List<Counter> all() {
    return List.copyOf(bySpace.values());
  }

  /** The write-behind timer. */
  public void onTimer() {
    cache.tick(node.clock().millis());
    bySpace.values().forEach(Counter::onTimer);
  }

  /** Ends waits that are too long, and retries what failed. */
  public void watch() {
    node.deadlines().expire();
    node.backlog().ration();
    bySpace.values().forEach(Counter::watch);
  }

  public Future<Void> flush() {
    return Future.all(bySpace.values().stream().map(counter -> counter.flush(false)).toList())
        .mapEmpty();
  }
}
