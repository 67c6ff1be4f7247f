package dev.tally.counter.append;

import dev.tally.counter.live.Effect;
import dev.tally.counter.live.Fold;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.Admission;
import dev.tally.counter.node.FaultLog;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.journal.Marks;
import dev.tally.model.Event;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.store.Traits;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a node has to append: entries of the flush protocol first, then batches of writes. */
final class AppendQueue {
  private static final Problem LATE =
      Problem.unavailable(
          "the write waited too long: a store is away or busy, or its content or user is being corrected");

  /** An append must have landed or lapsed before its caller is told to try again. */
  private static final long MARGIN_MILLIS = 50;

  /**
   * An entry that no caller wrote. It is made at the last moment, from the windows as they are
   * then.
   */
  private record Control(Supplier<Optional<Made>> entry, Promise<Void> promise, long deadline) {}

  record Made(Entry entry, Marks marks, Journal.Fence fence) {}

  /** One call: its draft, what to do if that lands, and what if it is declined or refused. */
  record Call(
      Journal.Draft draft,
      BiConsumer<Journal.Cursor, byte[]> landed,
      Runnable declined,
      Consumer<Problem> refused) {}

  private final Node node;
  private final Supplier<Space> space;
  private final Windows windows;
  private final WriteQueue writes;
  private final SentBatches sent;
  private final FaultLog faults;
  private final Deque<Control> controls = new ArrayDeque<>();

  AppendQueue(
      Node node, Supplier<Space> space, Windows windows, WriteQueue writes, SentBatches sent) {
    this.sent = sent;
    this.node = node;
    this.space = space;
    this.windows = windows;
    this.writes = writes;
    faults = new FaultLog(space.get().name(), "append", "writes get 503", node.metrics());
  }

  /**
   * @param traits with them the write is hashed now, while the journal is busy with the batch
   *     before
   */
  Future<List<Effect>> add(Write write, int weight, @Nullable Traits traits) {
    Promise<List<Effect>> promise = Promise.promise();
    QueuedWrite queued =
        new QueuedWrite(space.get(), write, weight, promise, node.deadlines().limit(promise, LATE));
    if (traits != null) {
      queued.hashes(traits);
    }
    writes.add(queued);
    return promise.future();
  }

  /**
   * @param entry empty if there is no more need for it
   */
  Future<Void> add(Supplier<Optional<Made>> entry) {
    Promise<Void> promise = Promise.promise();
    controls.add(new Control(entry, promise, node.deadlines().limit(promise, JournalSession.AWAY)));
    return promise.future();
  }

  /** Forgets those who have given up, and returns whether any writes are left. */
  boolean dropEnded() {
    controls.removeIf(control -> control.promise().future().isComplete());
    return writes.dropEnded();
  }

  /** Whether nothing that waits is a fence, which is made from the windows as a whole. */
  boolean isPlain() {
    return controls.isEmpty() && !writes.hasFence();
  }

  /**
   * @param traits null while writes must wait
   * @param life the journal's, if it can lose entries
   */
  @Nullable Call next(@Nullable Traits traits, OptionalLong life) {
    for (Control control = controls.poll(); control != null; control = controls.poll()) {
      Optional<Made> made =
          control.promise().future().isComplete() ? Optional.empty() : control.entry().get();
      if (made.isPresent()) {
        return call(control, made.get());
      }
      control.promise().tryComplete();
    }
    if (traits == null || node.admission().isRationSpent()) {
      return null;
    }
    List<QueuedWrite> batch = writes.take(traits);
    return batch.isEmpty() ? null : call(batch, traits, life);
  }

  private Call call(Control control, Made made) {
    Entry entry = made.entry();
    Journal.Cursor seal =
        entry instanceof Entry.Flushed flushed ? windows.sealOf(flushed.flush().upTo()) : null;
    byte[] body = entry.encode();
    return new Call(
        new Journal.Draft(
            node.random().nextLong(),
            body,
            made.marks(),
            made.fence(),
            seal == null ? 0 : seal.seq(),
            millisUntil(control.deadline()),
            true),
        (at, report) -> {
          windows.apply(at, entry, body.length, report);
          control.promise().tryComplete();
        },
        () -> controls.addFirst(control),
        control.promise()::tryFail);
  }

  private Call call(List<QueuedWrite> batch, Traits traits, OptionalLong life) {
    BatchBuilder.Built built =
        BatchBuilder.build(space.get(), traits, windows, sent, node.clock().millis(), batch);
    byte[] body = built.entry().encode();
    long deadline = batch.stream().mapToLong(QueuedWrite::deadline).min().orElseThrow();
    return new Call(
        new Journal.Draft(
            node.random().nextLong(),
            body,
            built.marks(),
            built.fence(),
            0,
            millisUntil(deadline),
            false),
        (at, report) -> {
          faults.clear();
          long keptBefore = sent.bytes();
          int rows = windows.open().size();
          Fold fold = windows.fold(built.entry(), body.length, report);
          if (life.isPresent()) {
            byte[] kept = batch.get(0).write().needsFlush() ? new byte[0] : body;
            sent.keep(
                new SentBatches.Sent(
                    built.entry().number(),
                    life.getAsLong(),
                    kept,
                    built.marks().pack(),
                    report,
                    fold.yielded()));
          }
          node.metrics().batch(built.entry().items().size());
          batch.forEach(write -> answer(write, fold));
          node.admission()
              .spend(
                  new Admission.Held(
                      windows.open().size() - rows,
                      body.length + report.length,
                      sent.bytes() - keptBefore,
                      0));
        },
        () -> {
          batch.stream()
              .filter(write -> millisUntil(write.deadline()) <= 0)
              .forEach(write -> write.promise().tryFail(LATE));
          writes.putBack(batch);
        },
        problem -> {
          faults.raise(problem);
          batch.forEach(write -> write.promise().tryFail(problem));
        });
  }

  private long millisUntil(long deadline) {
    return deadline - MARGIN_MILLIS - node.loop().millis();
  }

  private void answer(QueuedWrite queued, Fold fold) {
    List<Event> events = queued.write().events();
    Effect[] outcomes = new Effect[queued.write().size()];
    for (int i = 0; i < outcomes.length; i++) {
      outcomes[i] =
          i < events.size() && events.get(i) instanceof Event.Crawl
              ? Effect.of(Outcome.BOT)
              : fold.next();
    }
    node.metrics().events(outcomes.length, i -> outcomes[i].outcome());
    queued.promise().tryComplete(Arrays.asList(outcomes));
  }
}
