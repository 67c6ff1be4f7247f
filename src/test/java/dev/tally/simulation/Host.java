package dev.tally.simulation;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.tally.async.Loop;
import dev.tally.counter.Counters;
import dev.tally.counter.SpaceCounter;
import dev.tally.counter.node.Limits;
import dev.tally.counter.node.Stores;
import dev.tally.journal.Journal;
import dev.tally.model.Space;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** One process, from its start to its death, running the real counters. */
final class Host implements Loop {
  private static final MeterRegistry NO_METERS = new CompositeMeterRegistry();

  /** The writes that it has not answered. No two begin alike, so a batch tells which it holds. */
  private final ListMultimap<Space, Request> writes = ArrayListMultimap.create();

  private final World world;
  private final Setup setup;
  private final String name;
  private final long clockMillis;
  private final Deque<Runnable> overdue = new ArrayDeque<>();
  private Counters counters;
  private boolean ready;
  private boolean dead;
  private boolean paused;
  private long pausedMillis;

  Host(World world, Setup setup, String name) {
    this.world = world;
    this.setup = setup;
    this.name = name;
    clockMillis = setup.startTime() + world.random.nextInt(300);
  }

  void start(List<Servers> spaces) {
    RemoteStore.Client store = RemoteStore.connect(world, this, spaces);
    Map<String, Journal> journals = new HashMap<>();
    spaces.forEach(
        each ->
            journals.put(
                each.space.name(), new RemoteJournal(world, this, each, !setup.embedded())));
    // Which rows a cache of middling size keeps is not up to the seed, so it keeps all or none.
    long cacheBytes = world.oneIn(4) ? 0 : 1 << 24;
    counters =
        new Counters(
            Lists.transform(spaces, each -> each.space),
            new Stores(journals::get, store, store, Future::succeededFuture),
            world.faults.contains(Fault.TIGHT_LIMITS)
                ? new Limits(8, 16, 3000, 1 << 24, cacheBytes, 1 << 24)
                : new Limits(10_000, 100_000, 1 << 24, 1 << 24, cacheBytes, 1 << 24),
            this,
            () -> Instant.ofEpochMilli(time()),
            world.random.split(),
            NO_METERS);

    every(Counters.WATCH_MILLIS, counters::watch);
    counters
        .start()
        .onComplete(
            started -> {
              ready = true;
              every(setup.flushMillis(), counters::onTimer);
            },
            failure -> kill());
  }

  private void every(long millis, Runnable task) {
    after(
        millis,
        () -> {
          every(millis, task);
          task.run();
        });
  }

  @Override
  public void after(long millis, Runnable task) {
    world.after(
        millis,
        () -> {
          if (paused) {
            overdue.add(task);
          } else if (!dead) {
            task.run();
          }
        });
  }

  void pause(long millis) {
    if (paused) {
      return;
    }
    paused = true;
    pausedMillis += millis;
    world.after(
        millis,
        () -> {
          paused = false;
          while (!dead && !overdue.isEmpty()) {
            overdue.remove().run();
          }
        });
  }

  void kill() {
    world.log(() -> this + " dies");
    dead = true;
  }

  boolean isDead() {
    return dead;
  }

  boolean isServing() {
    return ready && !dead && !paused;
  }

  /** What a dead process sent over a network still arrives. */
  boolean reachesServers() {
    return !dead || !setup.embedded();
  }

  SpaceCounter counter() {
    return counter(setup.space());
  }

  SpaceCounter counter(Space space) {
    return counters.of(space);
  }

  List<Request> writes(Space space) {
    return writes.get(space);
  }

  /** Its own clock, which differs a little from the others'. */
  long time() {
    return clockMillis + world.now();
  }

  /** A time that stands still during a pause. */
  long awakeMillis() {
    return world.now() - pausedMillis;
  }

  @Override
  public void soon(Runnable task) {
    after(0, task);
  }

  @Override
  public <T> Future<T> offload(Callable<T> work) {
    Promise<T> done = Promise.promise();
    after(
        world.random.nextInt(3),
        () -> {
          T result;
          try {
            result = work.call();
          } catch (Exception e) {
            done.fail(e);
            return;
          }
          done.complete(result);
        });
    return done.future();
  }

  @Override
  public long millis() {
    return world.now();
  }

  @Override
  public String toString() {
    return name;
  }
}
