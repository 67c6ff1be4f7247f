package dev.tally.counter;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.tally.async.Deadlines;
import dev.tally.async.Loop;
import dev.tally.async.Sequence;
import dev.tally.counter.flush.Upgrade;
import dev.tally.counter.live.RowCache;
import dev.tally.counter.node.Admission;
import dev.tally.counter.node.Limits;
import dev.tally.counter.node.Metrics;
import dev.tally.counter.node.Node;
import dev.tally.counter.node.Stores;
import dev.tally.journal.Journal;
import dev.tally.model.Cooldown;
import dev.tally.model.Space;
import dev.tally.store.Indexes;
import dev.tally.store.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A node: the counter of every space. It has no timers of its own; its owner calls it. */
public final class Counters {
  /** How often {@link #watch} wants to be called. */
  public static final long WATCH_MILLIS = 100;

  private final Node node;
  private final RowCache cache;
  private final StoreWatch storeWatch;
  private final Map<String, SpaceCounter> bySpace = new LinkedHashMap<>();
  private final Function<String, Journal> journals;
  private final Map<String, Future<SpaceCounter>> undeclared = new HashMap<>();

  /** The undeclared ones too. */
  private final List<SpaceCounter> watched = new CopyOnWriteArrayList<>();

  public Counters(
      List<Space> spaces,
      Stores stores,
      Limits limits,
      Loop loop,
      InstantSource clock,
      RandomGenerator random,
      MeterRegistry registry) {
    Admission admission = new Admission(limits);
    cache = new RowCache(limits.cacheBytes(), clock.millis());
    Metrics metrics = new Metrics(registry, admission, cache::size, clock);
    node =
        new Node(
            stores.store(),
            stores.indexes(),
            loop,
            clock,
            random,
            new Deadlines(loop),
            limits,
            admission,
            metrics);
    journals = stores.journals();
    storeWatch =
        new StoreWatch(
            node, journals, how -> watched.forEach(counter -> counter.storeChanged(how)));
    spaces.forEach(space -> bySpace.put(space.name(), create(space)));
  }

  private SpaceCounter create(Space space) {
    SpaceCounter counter =
        new SpaceCounter(node, space, journals.apply(space.name()), cache.new Shelf());
    watched.add(counter);
    return counter;
  }

  public Future<Void> start() {
    return Sequence.inGroups(all(), 16, SpaceCounter::start)
        .compose(started -> node.store().spaces())
        .compose(
            names ->
                Sequence.each(
                    Sets.difference(Set.copyOf(names), bySpace.keySet()), this::upgradeUndeclared));
  }

  /** Nodes of format 1 may still serve it, and its journal may hold their events. */
  private Future<?> upgradeUndeclared(String name) {
    return node.store()
        .head(name)
        .compose(
            head ->
                head.filter(Upgrade::isDue).isPresent()
                    ? ofStored(name, false)
                    : succeededFuture());
  }

  public SpaceCounter of(Space space) {
    return requireNonNull(bySpace.get(space.name()));
  }

  /**
   * The counter of any space. One that is not declared is started now, and takes no events.
   *
   * @param urlIds its rule, if the store does not know the space yet
   */
  public Future<SpaceCounter> ofStored(String name, boolean urlIds) {
    SpaceCounter declared = bySpace.get(name);
    if (declared != null) {
      return Future.succeededFuture(declared);
    }
    undeclared.values().removeIf(Future::failed);
    return undeclared.computeIfAbsent(name, absent -> startUndeclared(name, urlIds));
  }

  private Future<SpaceCounter> startUndeclared(String name, boolean urlIds) {
    ZoneId zone = all().get(0).space().timezone();
    return node.store()
        .head(name)
        .map(
            head ->
                create(
                    new Space(
                        name,
                        new Cooldown.Once(),
                        zone,
                        List.of(),
                        head.map(stored -> stored.traits().urlIds()).orElse(urlIds))))
        .compose(
            counter -> counter.start().map(counter).onFailure(failure -> watched.remove(counter)));
  }

  public Store store() {
    return node.store();
  }

  public Indexes indexes() {
    return node.indexes();
  }

  public List<SpaceCounter> all() {
    return List.copyOf(bySpace.values());
  }

  /** The write-behind timer. */
  public void onTimer() {
    cache.tick(node.clock().millis());
    bySpace.values().forEach(SpaceCounter::onTimer);
    storeWatch.expireMarks();
  }

  /** Ends waits that are too long, and retries what failed. */
  public void watch() {
    node.deadlines().expire();
    node.admission().ration();
    storeWatch.watch();
    watched.forEach(SpaceCounter::watch);
  }

  public Future<Void> stop() {
    return Future.all(watched.stream().map(SpaceCounter::stop).toList()).mapEmpty();
  }

  public Future<Void> flush() {
    return Future.all(bySpace.values().stream().map(counter -> counter.flush(false)).toList())
        .mapEmpty();
  }
}
