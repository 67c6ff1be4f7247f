package dev.tally.counter;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Deadlines;
import dev.tally.async.Loop;
import dev.tally.async.Sequence;
import dev.tally.config.Reach;
import dev.tally.counter.flush.Heads;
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
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  private final Map<Space.Id, SpaceCounter> bySpace = new LinkedHashMap<>();
  private final Function<String, Journal> journals;
  private final Map<Space.Id, Future<SpaceCounter>> starting = new HashMap<>();

  private boolean metTombstone;

  /** Those that are closing too. */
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
    spaces.forEach(this::create);
  }

  private SpaceCounter create(Space space) {
    SpaceCounter counter =
        new SpaceCounter(node, space, journals.apply(space.storedName()), cache.new OfSpace());
    bySpace.put(space.id(), counter);
    watched.add(counter);
    return counter;
  }

  public Future<Void> start() {
    return Sequence.inGroups(all(), 16, SpaceCounter::start)
        .compose(started -> node.store().spaces())
        .compose(
            names ->
                Sequence.each(
                    names.stream()
                        .map(Space.Id::ofStored)
                        .filter(id -> !bySpace.containsKey(id))
                        .toList(),
                    this::upgradeWithoutRules));
  }

  /** Nodes of format 1 may still serve it, and its journal may hold their events. */
  private Future<?> upgradeWithoutRules(Space.Id id) {
    return node.store()
        .head(id.stored())
        .compose(
            head ->
                head.filter(Upgrade::isDue).isPresent() ? ofStored(id, false) : succeededFuture());
  }

  /** A request may be under way while its space is deleted. */
  public SpaceCounter of(Space space) {
    SpaceCounter counter = bySpace.get(space.id());
    if (counter == null) {
      throw Space.unknown(space.name());
    }
    return counter;
  }

  /**
   * The counter of any space. One that has no rules is started now, and takes no events.
   *
   * @param urlIds its rule, if the store does not know the space yet
   */
  public Future<SpaceCounter> ofStored(Space.Id id, boolean urlIds) {
    starting.values().removeIf(Future::isComplete);
    SpaceCounter known = bySpace.get(id);
    return known != null && !starting.containsKey(id)
        ? succeededFuture(known)
        : starting.computeIfAbsent(id, absent -> startWithoutRules(id, urlIds));
  }

  private Future<SpaceCounter> startWithoutRules(Space.Id id, boolean urlIds) {
    ZoneId zone = watched.isEmpty() ? ZoneOffset.UTC : any().space().timezone();
    return node.store()
        .head(id.stored())
        .map(
            head ->
                create(
                    new Space(
                            id.name(),
                            new Cooldown.Once(),
                            zone,
                            List.of(),
                            head.map(stored -> stored.traits().urlIds()).orElse(urlIds))
                        .inGeneration(id.generation())))
        .compose(
            counter ->
                counter
                    .start()
                    .map(counter)
                    .onFailure(
                        failure -> {
                          metTombstone |= Heads.DELETED.equals(failure);
                          close(id);
                        }));
  }

  /**
   * Serves a space by stored rules from now on. Completes once they are laid down, or after a
   * request's deadline: one space's trouble must not hold up the others.
   */
  public Future<?> serve(Space space) {
    return starting
        .getOrDefault(space.id(), succeededFuture())
        .transform(
            started -> {
              SpaceCounter known = bySpace.get(space.id());
              return known != null && known.space().equals(space) && known.refusalOfRules() == null
                  ? succeededFuture()
                  : (known != null ? known : create(space)).adopt(space).otherwiseEmpty();
            });
  }

  /** Drops a space's counter, with no last flush. Completes once it has ceased to write. */
  public Future<?> close(Space.Id id) {
    SpaceCounter counter = bySpace.remove(id);
    return counter == null
        ? succeededFuture()
        : counter.close().onSuccess(closed -> watched.remove(counter));
  }

  /** Whether a counter has found that its space is not the present one of its name. */
  public boolean hasMetTombstone() {
    boolean met = metTombstone || bySpace.values().stream().anyMatch(SpaceCounter::isDeleted);
    metTombstone = false;
    return met;
  }

  /** For work that belongs to no space, but needs the limits of one. */
  public SpaceCounter any() {
    return watched.get(0);
  }

  /** If the space has a tombstone. No node can write to it afterwards. */
  public Future<Void> dropJournal(Space.Id id) {
    return node.store()
        .tombstone(id.stored())
        .compose(
            head ->
                head.map(
                        tombstone -> journals.apply(id.stored()).drop(tombstone.roster().journal()))
                    .orElse(succeededFuture()));
  }

  public Store store() {
    return node.store();
  }

  public Indexes indexes() {
    return node.indexes();
  }

  /** Those that take events. */
  public List<SpaceCounter> all() {
    return bySpace.values().stream().filter(counter -> counter.space().hasRules()).toList();
  }

  /** The write-behind timer. */
  public void onTimer() {
    cache.tick(node.clock().millis());
    all().forEach(SpaceCounter::onTimer);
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
    return Future.all(List.copyOf(bySpace.values()).stream().map(SpaceCounter::stop).toList())
        .mapEmpty();
  }

  public Future<Void> flush(Reach reach) {
    return Future.all(
            all().stream()
                .filter(counter -> reach.has(counter.space().name()))
                .map(counter -> counter.flush(false))
                .toList())
        .mapEmpty();
  }
}
