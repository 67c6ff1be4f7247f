package dev.tally.simulation;

import static dev.tally.simulation.Model.allTime;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.SpaceCounter;
import dev.tally.model.Cooldown;
import dev.tally.model.Counts;
import dev.tally.model.Event;
import dev.tally.model.Measure;
import dev.tally.model.Space;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Single faults, placed by hand. The simulation judges every answer here too. */
@ExtendWith(QuietLog.class)
class OutagesTest {
  private static final Space SPACE =
      new Space(
          Space.DEFAULT,
          new Cooldown.After(Duration.ZERO),
          ZoneOffset.UTC,
          List.of(Measure.LIKES.name()),
          false);
  private static final Event VIEW = new Event.View("a", null, Event.UNDATED, null);
  private static final Event LIKE =
      new Event.Wish("a", "ann", Measure.LIKES.name(), true, Event.UNDATED, null);

  private World world;
  private Simulation simulation;

  /** Breaks the flush at each of its milliseconds in turn, until one gets through. */
  @ParameterizedTest(name = "its node dies: {0}")
  @ValueSource(booleans = {false, true})
  void aFailedFlushLosesNothing(boolean dies) {
    int millis = 0;
    for (boolean flushed = false; !flushed; millis++) {
      start(Fault.STORE_AWAY);
      IntStream.range(0, 3).forEach(i -> assertThat(write(VIEW).succeeded()).isTrue());
      assertThat(write(LIKE).succeeded()).isTrue();

      Future<Void> flush = node().counter().flush(false);
      world.runFor(millis);
      simulation.servers.toStore.takeAway(3000, false);
      if (dies) {
        node().kill();
      }
      world.runFor(3000);
      flushed = flush.succeeded();

      simulation.settle();
      assertThat(stored())
          .as("broken after %d ms", millis)
          .isEqualTo(new Counts(3, 0, 1, Map.of()));
    }
    assertThat(millis).as("flushes that were broken").isGreaterThan(10);
  }

  @ParameterizedTest(name = "frozen: {0}")
  @ValueSource(booleans = {false, true})
  void withoutTheStoreViewsAreTakenUntilTheJournalIsFull(boolean frozen) {
    start(Fault.TIGHT_LIMITS);
    simulation.servers.toStore.takeAway(100_000, frozen);
    assertThat(write(LIKE).cause()).hasMessageContaining("store is away");
    assertThat(read().cause()).hasMessageContaining("store is away");

    int taken = 0;
    while (taken < 1000 && write(VIEW).succeeded()) {
      taken++;
    }
    assertThat(taken).isBetween(20, 200);

    simulation.settle();
    assertThat(stored().views()).isEqualTo(taken);
  }

  @ParameterizedTest(name = "frozen: {0}")
  @ValueSource(booleans = {false, true})
  void withoutTheJournalWritesAreRefusedAndReadsAreStale(boolean frozen) {
    start(Fault.JOURNAL_AWAY);
    write(VIEW);
    simulation.servers.toJournal.takeAway(20_000, frozen);
    assertThat(write(VIEW).failed()).isTrue();
    SpaceCounter.Reading reading = read().result();
    assertThat(reading.stale()).isTrue();
    assertThat(reading.contents().get(0).counts().views()).isEqualTo(1);

    simulation.settle();
    assertThat(stored().views()).isEqualTo(1);
  }

  @Test
  void aFullJournalCanStillBeFlushed() {
    start(Fault.JOURNAL_FULL);
    write(VIEW);
    simulation.servers.journalFullUntil = Long.MAX_VALUE;
    assertThat(write(VIEW).failed()).isTrue();
    assertThat(await(node().counter().flush(false)).succeeded()).isTrue();
    assertThat(stored().views()).isEqualTo(1);
  }

  @Test
  void aWipeLosesNothing() {
    start(Fault.WIPE);
    write(VIEW);
    write(LIKE);
    await(node().counter().flush(false));
    write(VIEW);
    simulation.servers.wipe();

    simulation.settle(); // Likes the same content again, on every node.
    assertThat(stored()).isEqualTo(new Counts(2, 0, 1, Map.of()));
  }

  @Test
  void aFlushedLikeDoesNotCountAgainWhenAnOldJournalComesBack() {
    start(Fault.COMEBACK);
    write(VIEW);
    // A flusher dies after its seal, so the like lands in window 2 with nothing stored.
    Host flusher = simulation.hosts.get(1);
    flusher.counter().flush(false);
    while (simulation.servers.history.lastSealOf(flusher) == null) {
      world.runFor(1);
    }
    flusher.kill();
    assertThat(write(LIKE).succeeded()).isTrue();

    simulation.servers.wipe();
    assertThat(write(LIKE).succeeded()).isTrue();
    await(node().counter().flush(false));
    assertThat(node().counter().flushedUpTo()).isEqualTo(1);

    simulation.servers.comeBack();
    simulation.settle();
    assertThat(stored().likes()).isEqualTo(1);
  }

  private void start(Fault fault) {
    world = new World(1, null);
    world.faults.add(fault);
    simulation = new Simulation(world, new Setup(SPACE, 2, false, 2000, 1_798_891_200_000L));
    world.runUntil("all nodes start", () -> simulation.hosts.stream().allMatch(Host::isServing));
  }

  private Host node() {
    return simulation.hosts.get(0);
  }

  /** With a crawl behind it the write is a batch, whose answer waits for no counts. */
  private Future<?> write(Event event) {
    Request request = new Request(List.of(event, new Event.Crawl("a")), List.of(), null);
    return await(simulation.clients.write(node(), request));
  }

  private Future<SpaceCounter.Reading> read() {
    return await(simulation.clients.read(node(), List.of("a"), null));
  }

  private <T> Future<T> await(Future<T> answer) {
    world.runUntil("the answer comes", answer::isComplete);
    return answer;
  }

  private Counts stored() {
    List<Row> rows = simulation.servers.store.get(SPACE.name(), List.of(allTime("a"))).result();
    return ((Row.Count) rows.get(0)).counts();
  }
}
