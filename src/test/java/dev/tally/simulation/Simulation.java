package dev.tally.simulation;

import static dev.tally.simulation.Model.allTime;

import com.google.common.collect.Lists;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Event;
import dev.tally.model.Measure;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One seed: some seconds of traffic and faults, then peace, in which all must come right. */
final class Simulation {
  private static final int STORM_MILLIS = 12_000;
  private static final int REQUESTS = 150;

  /** Only the last seal and what announces its flush may stay; each node may repeat those. */
  private static final int MAX_ENTRIES_AT_REST = 20;

  /** What a journal in the node's own process cannot suffer. */
  private static final Set<Fault> NETWORK_FAULTS =
      Set.of(Fault.BROKEN_CALLS, Fault.WIPE, Fault.ROLLBACK, Fault.COMEBACK);

  final World world;
  final Servers servers;
  final Clients clients;
  final List<Host> hosts = new ArrayList<>();

  private final Setup setup;
  private int started;

  /** A space, and those who call it. */
  private record Site(Servers servers, Clients clients) {}

  /** The first is that of {@link #servers} and {@link #clients}. */
  private final List<Site> sites = new ArrayList<>();

  private Runnable dump;

  Simulation(World world, Setup setup) {
    this(world, setup, false);
  }

  private Simulation(World world, Setup setup, boolean twoSpaces) {
    this.world = world;
    this.setup = setup;
    world.log(() -> setup + " " + world.faults);
    servers = new Servers(world, setup);
    clients = new Clients(world, setup, servers.history);
    sites.add(new Site(servers, clients));
    if (twoSpaces) {
      Servers other = new Servers(world, setup.neighbour());
      sites.add(new Site(other, new Clients(world, setup.neighbour(), other.history)));
    }
    for (int i = 0; i < setup.nodes(); i++) {
      hosts.add(start());
    }
    replaceTheDead();
    world.runUntil("the nodes start", () -> hosts.stream().anyMatch(Host::isServing));
  }

  /** Gives how many answers were judged. */
  static int run(long seed, Consumer<String> trace) {
    World world = new World(seed, trace);
    Setup setup = Setup.draw(world);
    int rarity = world.pick(List.of(2, 3, 6));
    for (Fault fault : Fault.values()) {
      if (world.oneIn(rarity) && !(setup.embedded() && NETWORK_FAULTS.contains(fault))) {
        world.faults.add(fault);
      }
    }
    Simulation simulation = new Simulation(world, setup, world.oneIn(4));
    simulation.storm();
    simulation.settle();
    if (!setup.embedded() && world.oneIn(4)) {
      new StoreRollback(world, simulation.servers, simulation.hosts).run(simulation.dump);
    }
    return simulation.sites.stream().mapToInt(site -> site.clients().judged).sum();
  }

  private Host start() {
    Host host = new Host(world, setup, "node" + ++started);
    host.start(Lists.transform(sites, Site::servers));
    return host;
  }

  private void replaceTheDead() {
    hosts.replaceAll(host -> host.isDead() ? start() : host);
    world.after(world.random.nextInt(1000), this::replaceTheDead);
  }

  private void storm() {
    Workload workload = new Workload(world, setup);
    for (int sent = 0; sent < REQUESTS; ) {
      int time = world.random.nextInt(STORM_MILLIS);
      for (int burst = world.random.nextInt(1, 8); burst > 0; burst--, sent++) {
        world.after(time + world.random.nextInt(40), () -> onAnyNode(host -> ask(host, workload)));
      }
    }
    for (Fault fault : world.faults) {
      // Live answers are not judged after a comeback, so it strikes late.
      int earliest = fault == Fault.COMEBACK ? STORM_MILLIS / 2 : 0;
      for (int times = world.random.nextInt(1, 5); times > 0; times--) {
        world.after(world.random.nextInt(earliest, STORM_MILLIS), () -> strike(fault));
      }
    }
    world.after(
        world.random.nextInt(STORM_MILLIS), () -> dump = servers.store.dump(setup.space().name()));
    world.runFor(STORM_MILLIS + 100);
  }

  private void ask(Host host, Workload workload) {
    Clients callers = world.pick(sites).clients();
    if (world.oneIn(3)) {
      callers.readAny(host);
      return;
    }
    callers
        .write(host, workload.next())
        .onSuccess(
            acknowledged -> {
              if (world.oneIn(3)) {
                world.after(0, () -> onAnyNode(callers::readAny));
              }
            });
  }

  private void onAnyNode(Consumer<Host> call) {
    Host host = world.pick(hosts);
    if (host.isServing()) {
      call.accept(host);
    }
  }

  private void strike(Fault fault) {
    Site site = world.pick(sites);
    Servers struck = site.servers();
    int millis = world.random.nextInt(world.oneIn(2) ? 500 : 4000);
    Host host = world.pick(hosts);
    world.log(() -> fault + " " + host + " " + millis);
    switch (fault) {
      case PAUSE -> host.pause(millis);
      case KILL -> host.kill();
      case STORE_AWAY -> struck.toStore.takeAway(millis, world.oneIn(2));
      case JOURNAL_AWAY -> struck.toJournal.takeAway(millis, world.oneIn(2));
      case JOURNAL_FULL -> struck.journalFullUntil = world.now() + millis;
      case WIPE -> struck.wipe();
      case COMEBACK -> struck.comeBack();
      case LEASE -> onAnyNode(node -> site.clients().export(node, millis));
      case ROLLBACK -> struck.rollBack();
      default -> {} // The others last all through the storm.
    }
  }

  /** Nobody asks for a flush: the timers alone must bring everything to the store. */
  void settle() {
    world.faults.clear();
    sites.forEach(site -> settle(site.servers(), site.clients()));
  }

  private void settle(Servers servers, Clients clients) {
    world.runUntil("every request is answered", clients::areAnswered);
    world.runUntil("the store holds every write", servers.history::isAtRest);
    Event like = new Event.Wish("a", "ann", Measure.LIKES.name(), true, Event.UNDATED, null);
    for (int i = 0; i < hosts.size(); i++) {
      int node = i;
      retry(
          node, () -> clients.write(hosts.get(node), new Request(List.of(like), List.of(), null)));
    }
    world.runUntil("the store holds the last writes", servers.history::isAtRest);
    world.runUntil(
        "the journal is trimmed", () -> servers.journal.entries().size() <= MAX_ENTRIES_AT_REST);
    List<String> ids = Stream.concat(Stream.of(""), Workload.CONTENTS.stream()).toList();
    for (int i = 0; i < hosts.size(); i++) {
      int node = i;
      retry(
          node,
          () ->
              clients
                  .read(hosts.get(node), ids, "ann")
                  .expecting(reading -> isFinal(reading, servers.history.live())));
    }
    retry(0, () -> clients.follow(hosts.get(0)).expecting(page -> page.contents().isEmpty()));
    clients.checkMirror();
    servers.history.audit();
    servers.history.checkNothingIsLost();
    world.runFor(100);
  }

  private static boolean isFinal(SpaceCounter.Reading reading, Model model) {
    return !reading.stale()
        && reading.contents().stream()
            .allMatch(content -> content.counts().equals(model.counts(allTime(content.id()))));
  }

  private void retry(int node, Supplier<Future<?>> call) {
    Future<?>[] attempt = {Future.failedFuture("not yet")};
    world.runUntil(
        "a node answers in step with the store",
        () -> {
          if (attempt[0].failed() && hosts.get(node).isServing()) {
            attempt[0] = call.get();
          }
          return attempt[0].succeeded();
        });
  }
}
