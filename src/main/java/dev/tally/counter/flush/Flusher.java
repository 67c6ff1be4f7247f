package dev.tally.counter.flush;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.tally.async.Sequence;
import dev.tally.counter.append.JournalSession;
import dev.tally.counter.live.Window;
import dev.tally.counter.live.Windows;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.store.Head;
import dev.tally.store.RowCodec;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The flush protocol, which any node may run at any time: seal, write a record, pin it in the head,
 * apply it, advance the head, and tell the journal.
 *
 * <p>A pinned record is the only thing ever applied, and each of its rows is guarded, so a flush
 * that is repeated, resumed or run by two nodes writes the same rows once. Recovery raises the
 * head's version, so nothing that was sealed in a journal since lost can be pinned afterwards.
 */
public final class Flusher {
  /** Another node moved the head first. Nothing is wrong; read it again. */
  public static final Problem OVERTAKEN = Problem.unavailable("another node is flushing");

  static final Problem PAUSED = Problem.unavailable("flushing is paused by an export or a check");

  /** The more rows share a transaction, the fewer times SQLite writes each page of an index. */
  private static final int CHUNKS_PER_APPLY = 8;

  private static final int MAX_ATTEMPTS = 100;

  private final Node node;
  private final Space space;
  private final Windows windows;
  private final JournalSession session;

  public Flusher(Node node, Space space, Windows windows, JournalSession session) {
    this.node = node;
    this.space = space;
    this.windows = windows;
    this.session = session;
  }

  public Future<Head> head() {
    return node.store().head(space.name(), Head.initial(node.random(), space.urlIds()));
  }

  public Future<Head> swap(Head next) {
    return node.store()
        .swap(space.name(), next)
        .compose(swapped -> swapped ? succeededFuture(next) : failedFuture(OVERTAKEN));
  }

  /** Tries again while other nodes move the head first. */
  public static <T> Future<T> retried(Supplier<Future<T>> attempt) {
    return retried(attempt, MAX_ATTEMPTS);
  }

  private static <T> Future<T> retried(Supplier<Future<T>> attempt, int left) {
    return attempt
        .get()
        .recover(
            failure ->
                OVERTAKEN.equals(failure) && left > 1
                    ? retried(attempt, left - 1)
                    : failedFuture(failure));
  }

  /**
   * @param atLeast a window to flush even if it is empty
   */
  Future<Void> flush(long atLeast) {
    return head()
        .compose(this::settle)
        .compose(
            head -> {
              if (windows.isFlushed() && windows.retired() >= atLeast) {
                return succeededFuture();
              }
              return head.isLeased(node.clock().millis()) ? failedFuture(PAUSED) : flushAfter(head);
            });
  }

  /** Finishes what another flush left undone, until the windows agree with the head. */
  public Future<Head> settle(Head head) {
    return (head.pending() == null ? succeededFuture(head) : apply(head))
        .compose(done -> session.sync().compose(current -> announce(done)).map(done));
  }

  private Future<Void> flushAfter(Head head) {
    long began = node.loop().millis();
    return session
        .append(() -> new Entry.Seal(windows.open().number()))
        .compose(
            appended -> {
              List<Window> sealed =
                  windows.all().stream()
                      .filter(window -> window.seal() != null && window.number() > head.upTo())
                      .toList();
              if (sealed.isEmpty()) {
                return failedFuture(OVERTAKEN);
              }
              FlushPlan plan = new FlushPlan(node, space, head, sealed);
              return plan.write()
                  .compose(pending -> pin(head, pending))
                  .compose(pinned -> apply(pinned))
                  .compose(this::announce)
                  .onSuccess(
                      done -> node.metrics().flushed(plan.rows(), node.loop().millis() - began));
            });
  }

  /** The flush that won may have erased a user whom this record names, so it must not linger. */
  private Future<Head> pin(Head head, Head.Pending record) {
    return swap(head.pin(record))
        .recover(
            failure ->
                head()
                    .compose(now -> node.store().dropChunks(space.name(), now.upTo()))
                    .transform(dropped -> failedFuture(failure)));
  }

  private Future<Head> apply(Head head) {
    Head.Pending pending = requireNonNull(head.pending());
    List<Store.Chunk> chunks =
        IntStream.range(0, pending.chunks())
            .mapToObj(index -> new Store.Chunk(head.upTo() + 1, pending.record(), index))
            .toList();
    return Sequence.each(
            Lists.partition(chunks, CHUNKS_PER_APPLY), some -> apply(some, pending.flush().upTo()))
        .compose(applied -> swap(head.advance()).recover(failure -> advanceAgain(pending)));
  }

  /**
   * A node that recovers raises the version under those that are applying the record. If each then
   * began again, they could keep overtaking each other for ever.
   */
  private Future<Head> advanceAgain(Head.Pending applied) {
    return head()
        .compose(
            head ->
                applied.equals(head.pending()) ? swap(head.advance()) : failedFuture(OVERTAKEN));
  }

  private Future<Void> apply(List<Store.Chunk> chunks, long upTo) {
    List<Iterable<Store.Put>> puts = new ArrayList<>();
    return Sequence.each(
            chunks,
            chunk ->
                node.store()
                    .getChunk(space.name(), chunk)
                    .map(
                        bytes -> puts.add(RowCodec.read(bytes.orElseThrow(() -> OVERTAKEN), upTo))))
        .compose(read -> node.store().apply(space.name(), Iterables.concat(puts)));
  }

  /** Chunks go first: they name users, and an erasure is answered once the journal is told. */
  private Future<Void> announce(Head head) {
    if (head.upTo() <= windows.retired()) {
      return succeededFuture();
    }
    return node.store()
        .dropChunks(space.name(), head.upTo())
        .compose(dropped -> session.append(() -> new Entry.Flushed(head.done())));
  }
}
