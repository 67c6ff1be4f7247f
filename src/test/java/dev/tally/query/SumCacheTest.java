package dev.tally.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Counters;
import dev.tally.counter.node.Limits;
import dev.tally.counter.node.Stores;
import dev.tally.journal.MemoryJournal;
import dev.tally.model.Cooldown;
import dev.tally.model.Event;
import dev.tally.model.Measure;
import dev.tally.model.Space;
import dev.tally.store.MemoryStore;
import dev.tally.testing.ManualLoop;
import dev.tally.testing.TestClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every sum takes a second, and is the number of sums so far. */
class SumCacheTest {
  private static final Space SPACE =
      new Space("s", new Cooldown.Once(), ZoneOffset.UTC, List.of(Measure.LIKES.name()), false);

  private final TestClock clock = new TestClock();
  private final ManualLoop loop = new ManualLoop();
  private final MemoryStore store = new MemoryStore();
  private final Counters counters =
      new Counters(
          List.of(SPACE),
          new Stores(space -> new MemoryJournal(100), store, store, Future::succeededFuture),
          Limits.forHeap(1 << 30),
          loop,
          clock,
          new Random(1),
          new SimpleMeterRegistry());
  private final SumCache<String, Integer> cache = new SumCache<>(1 << 20, any -> 1);
  private int sums;

  @BeforeEach
  void askOnce() {
    counters.start();
    loop.pass(0);
    assertThat(ask()).isEqualTo(1);
  }

  @Test
  void aSlowAnswerIsRefreshedUnaskedButOnlyAfterTenTimesItsTime() {
    flushAndWait(Duration.ofSeconds(5));
    assertThat(sums).isEqualTo(1);

    flushAndWait(Duration.ofSeconds(5));

    assertThat(ask()).isEqualTo(2);
    assertThat(sums).isEqualTo(2);
  }

  @Test
  void oneThatNobodyHasAskedForInTenMinutesIsNeitherRefreshedNorServed() {
    flushAndWait(Duration.ofMinutes(10));
    assertThat(sums).isEqualTo(1);

    assertThat(ask()).isEqualTo(2);
  }

  @Test
  void aCallerGetsTheLastAnswerWhileItIsRefreshed() {
    flushAndWait(Duration.ZERO);
    clock.advance(Duration.ofSeconds(10));

    assertThat(List.of(ask(), ask())).containsExactly(1, 2);
  }

  private int ask() {
    return cache
        .get(
            counters.of(SPACE),
            "top",
            () -> {
              clock.advance(Duration.ofSeconds(1));
              return Future.succeededFuture(++sums);
            })
        .result()
        .answer();
  }

  private void flushAndWait(Duration pause) {
    counters.of(SPACE).count(new Event.View("7", null, Event.UNDATED, null));
    loop.pass(0);
    counters.onTimer();
    loop.pass(100);
    clock.advance(pause);
    cache.keepUp(clock.millis());
  }
}
