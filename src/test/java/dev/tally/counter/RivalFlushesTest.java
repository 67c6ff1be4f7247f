package dev.tally.counter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.append.Write;
import dev.tally.counter.node.Limits;
import dev.tally.counter.node.Stores;
import dev.tally.journal.MemoryJournal;
import dev.tally.model.Cooldown;
import dev.tally.model.Event;
import dev.tally.model.Job;
import dev.tally.model.Measure;
import dev.tally.model.Space;
import dev.tally.store.MemoryStore;
import dev.tally.store.Row;
import dev.tally.testing.ManualLoop;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A node that stops between its seal and its pin, while another goes on. */
class RivalFlushesTest {
  private static final Space SPACE =
      new Space("s", new Cooldown.Once(), ZoneOffset.UTC, List.of(Measure.LIKES.name()), false);

  private final MemoryJournal journal = new MemoryJournal(100);
  private final MemoryStore store = new MemoryStore();
  private final Random random = new Random(1);
  private final ManualLoop slowLoop = new ManualLoop();
  private final ManualLoop otherLoop = new ManualLoop();

  @Test
  void theLoserLeavesNoRecordThatNamesAnErasedUser() {
    Counters other = start(otherLoop);
    likeAndSeal();

    Future<?> erased = other.of(SPACE).write(Write.of(new Job.Erase("10")));
    otherLoop.pass(100);
    assertThat(erased.succeeded()).isTrue();
    slowLoop.pass(100);

    assertThat(store.chunkCount(SPACE.name())).isZero();
    assertThat(store.rows(SPACE.name(), Row.Liked.class)).isEmpty();
  }

  @Test
  void aNodeThatStartsDoesNotWaitForTheFlushThatItHasDoomed() {
    likeAndSeal();

    start(otherLoop).onTimer();
    otherLoop.pass(100);

    assertThat(store.rows(SPACE.name(), Row.Liked.class)).hasSize(1);
  }

  private void likeAndSeal() {
    Counters slow = start(slowLoop);
    slow.of(SPACE)
        .count(new Event.Wish("77", "10", Measure.LIKES.name(), true, Event.UNDATED, null));
    slowLoop.pass(0);
    slow.onTimer();
    slowLoop.pass(0);
  }

  private Counters start(ManualLoop loop) {
    Counters counters =
        new Counters(
            List.of(SPACE),
            new Stores(space -> journal, store, store, Future::succeededFuture),
            Limits.forHeap(1 << 30),
            loop,
            InstantSource.fixed(Instant.EPOCH),
            random,
            new SimpleMeterRegistry());
    Future<Void> started = counters.start();
    loop.pass(0);
    assertThat(started.succeeded()).isTrue();
    return counters;
  }
}
