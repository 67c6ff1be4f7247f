package dev.tally.counter.append;

import dev.tally.counter.live.Fold;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.FaultLog;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.journal.Marks;
import dev.tally.model.Event;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a lane has to append: entries of the flush protocol first, then batches of writes. */
final class AppendQueue {
  private static final Problem LATE =
      Problem.unavailable(
          "the write waited too long: a store is away or busy, or its content or user is being corrected");

  /** An append must have landed or lapsed before its caller is told to try again. */
  private static final long MARGIN_MILLIS = 50;

  /**
   * An entry of the flush protocol. It is made at the last moment, from the ledger as it is then.
   */
  private record Control(Supplier<Entry> entry, Promise<Void> promise, long deadline) {}

  /** One call: its draft, what to do if that lands, and what if it is declined or refused. */
  record Call(
      Journal.Draft draft,
      BiConsumer<Journal.Cursor, byte[]> landed,
      Runnable declined,
      Consumer<Problem> refused) {}

  private final Node node;
  private final Space space;
  private final Windows windows;
  private final WriteQueue writes;
  private final FaultLog faults;
  private final Deque<Control> controls = new ArrayDeque<>();

  AppendQueue(Node node, Space space, Windows windows, WriteQueue writes) {
    this.node = node;
    this.space = space;
    this.windows = windows;
    this.writes = writes;
    faults = new FaultLog(space.name(), "append", "writes get 503", node.metrics());
  }

  Future<List<Outcome>> add(Write write) {
    write.deadline = node.deadlines().limit(write.promise, LATE);
    writes.add(write);
    return write.promise.future();
  }

  Future<Void> add(Supplier<Entry> entry) {
    Promise<Void> promise = Promise.promise();
    controls.add(new Control(entry, promise, node.deadlines().limit(promise, JournalSession.AWAY)));
    return promise.future();
  }

  void lookUp(Secret secret) {
    writes.lookUp(secret);
  }

  void failWrites(Problem problem) {
    writes.failAll(problem);
  }

  /** Forgets those who have given up, and returns whether any writes are left. */
  boolean dropEnded() {
    controls.removeIf(control -> control.promise().future().isComplete());
    return writes.dropEnded();
  }

  /**
   * @param secret null while writes must wait
   */
  @Nullable Call next(@Nullable Secret secret) {
    for (Control control = controls.poll(); control != null; control = controls.poll()) {
      if (!control.promise().future().isComplete()) {
        return call(control);
      }
    }
    if (secret == null || node.admission().isRationSpent()) {
      return null;
    }
    List<Write> batch = writes.take();
    return batch.isEmpty() ? null : call(batch, secret);
  }

  private Call call(Control control) {
    Entry entry = control.entry().get();
    Journal.Cursor seal =
        entry instanceof Entry.Flushed flushed ? windows.sealOf(flushed.flush().upTo()) : null;
    byte[] body = entry.encode();
    return new Call(
        new Journal.Draft(
            node.random().nextLong(),
            body,
            Marks.NONE,
            Journal.Fence.RAISE,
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

  private Call call(List<Write> batch, Secret hashing) {
    BatchBuilder builder = new BatchBuilder(space, hashing, windows, node.clock().millis(), batch);
    Entry.Batch entry = builder.batch();
    byte[] body = entry.encode();
    long deadline = batch.stream().mapToLong(write -> write.deadline).min().orElseThrow();
    return new Call(
        new Journal.Draft(
            node.random().nextLong(),
            body,
            builder.marks(),
            builder.fence(),
            0,
            millisUntil(deadline),
            false),
        (at, report) -> {
          faults.clear();
          node.metrics().batch(entry.items().size());
          int rows = windows.open().size();
          Fold fold = windows.fold(entry, body.length, report);
          batch.forEach(write -> settle(write, fold));
          node.admission().spend(windows.open().size() - rows, body.length + report.length);
        },
        () -> {
          batch.stream()
              .filter(write -> millisUntil(write.deadline) <= 0)
              .forEach(write -> write.promise.tryFail(LATE));
          writes.putBack(batch);
        },
        problem -> {
          faults.raise(problem);
          batch.forEach(write -> write.promise.tryFail(problem));
        });
  }

  private long millisUntil(long deadline) {
    return deadline - MARGIN_MILLIS - node.loop().millis();
  }

  private void settle(Write write, Fold fold) {
    Outcome[] outcomes = new Outcome[write.size()];
    for (int i = 0; i < outcomes.length; i++) {
      boolean crawl = i < write.events.size() && write.events.get(i) instanceof Event.Crawl;
      outcomes[i] = crawl ? Outcome.BOT : fold.next();
    }
    node.metrics().events(outcomes);
    write.promise.tryComplete(Arrays.asList(outcomes));
  }
}
