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
import dev.tally.store.Encoder;
import dev.tally.store.Head;
import dev.tally.store.RecordWriter;
import dev.tally.store.RowCodec;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The flush protocol, which any node may run at any time: seal, write a record, pin it in the head,
 * apply it, advance the head, and tell the journal.
 *
 * <p>A pinned record is the only thing ever applied, and each of its rows is guarded, so a flush
 * that is repeated, resumed or run by two nodes writes the same rows once. Recovery raises the
 * head's version, so nothing that was sealed in a journal since lost can be pinned afterwards.
 */
public final class Flusher {
  static final Problem PAUSED = Problem.unavailable("flushing is paused by an export or a check");
  static final Problem ROWS_AHEAD =
      Problem.unavailable("the store has rows that are newer than its head");

  /** The more rows share a transaction, the fewer times SQLite writes each page of an index. */
  private static final int MAX_CHUNKS_PER_APPLY = 24;

  private final Node node;
  private final Supplier<Space> space;
  private final Windows windows;
  private final JournalSession session;
  private final Heads heads;
  private final Membership membership;

  public Flusher(
      Node node,
      Supplier<Space> space,
      Windows windows,
      JournalSession session,
      Heads heads,
      Membership membership) {
    this.node = node;
    this.space = space;
    this.windows = windows;
    this.session = session;
    this.heads = heads;
    this.membership = membership;
  }

  /**
   * @param atLeast a window to flush even if it is empty
   */
  Future<Void> flush(long atLeast) {
    JournalSession.Link link = session.link();
    return membership
        .flushableHead()
        .onSuccess(head -> session.checkRules(head.traits()))
        .compose(this::settle)
        .compose(
            head -> {
              if (windows.isFlushed() && windows.retired() >= atLeast) {
                return succeededFuture();
              }
              return head.isLeased(node.clock().millis())
                  ? failedFuture(PAUSED)
                  : flushAfter(head, link);
            });
  }

  /** Finishes what another flush left undone, until the windows agree with the head. */
  public Future<Head> settle(Head head) {
    return (head.pending() == null ? succeededFuture(head) : apply(head))
        .compose(done -> session.sync().compose(current -> announce(done)).map(done));
  }

  private Future<Void> flushAfter(Head head, JournalSession.@Nullable Link link) {
    long began = node.loop().millis();
    return session
        .append(() -> new Entry.Seal(windows.open().number()))
        .compose(
            appended -> {
              List<Window> sealed =
                  windows.all().stream()
                      .filter(window -> window.seal() != null && window.number() > head.upTo())
                      .toList();
              if (sealed.isEmpty()
                  || windows.retired() > head.upTo()
                  || !session.isStill(link)
                  || !head.roster().awaited().isEmpty()) {
                return failedFuture(Heads.OVERTAKEN);
              }
              FlushPlan plan =
                  new FlushPlan(node, space.get(), head, sealed, windows.newPairs(head.upTo()));
              return plan.write()
                  .compose(
                      pending -> plan.sawRowsAhead() ? checkRowsAhead(head) : pin(head, pending))
                  .compose(this::apply)
                  .compose(this::announce)
                  .onSuccess(
                      done -> node.metrics().flushed(plan.rows(), node.loop().millis() - began));
            });
  }

  /** If no other flush has moved the head, nothing can explain a newer row but a bad copy. */
  private Future<Head> checkRowsAhead(Head head) {
    return dropRecord()
        .compose(
            now -> {
              if (now.version() == head.version()) {
                session.interrupt(ROWS_AHEAD);
              }
              return failedFuture(Heads.OVERTAKEN);
            });
  }

  private Future<Head> pin(Head head, Head.Pending record) {
    return heads
        .swap(head.pin(record))
        .recover(failure -> dropRecord().transform(dropped -> failedFuture(failure)));
  }

  /**
   * The flush that won may have erased a user whom a losing record names, so that must not linger.
   */
  private Future<Head> dropRecord() {
    return heads.read().compose(now -> node.store().dropChunks(heads.space(), now.upTo()).map(now));
  }

  private Future<Head> apply(Head head) {
    Head.Pending pending = requireNonNull(head.pending());
    return apply(head, pending, chunk -> chunk.orElseThrow(() -> Heads.OVERTAKEN))
        .compose(applied -> heads.swap(head.advance()).recover(failure -> advanceAgain(pending)));
  }

  /** A dump that was taken during a flush may have its head and not its record. */
  Future<Void> applyWhatIsLeft(Head head) {
    Head.Pending pending = head.pending();
    return pending == null
        ? succeededFuture()
        : apply(head, pending, chunk -> chunk.orElse(new Encoder(1).format().toBytes()));
  }

  private Future<Void> apply(
      Head head, Head.Pending pending, Function<Optional<byte[]>, byte[]> present) {
    List<Store.Chunk> chunks =
        IntStream.range(0, pending.chunks())
            .mapToObj(index -> new Store.Chunk(head.upTo() + 1, pending.record(), index))
            .toList();
    return Sequence.each(
        Lists.partition(
            chunks, node.limits().perPage(RecordWriter.CHUNK_BYTES, MAX_CHUNKS_PER_APPLY)),
        some -> {
          List<Iterable<Store.Put>> puts = new ArrayList<>();
          return Sequence.each(
                  some,
                  chunk ->
                      node.store()
                          .getChunk(heads.space(), chunk)
                          .map(
                              bytes ->
                                  puts.add(
                                      RowCodec.read(present.apply(bytes), pending.flush().upTo()))))
              .compose(read -> node.store().apply(heads.space(), Iterables.concat(puts)));
        });
  }

  /**
   * A node that recovers raises the version under those that are applying the record. If each then
   * began again, they could keep overtaking each other for ever.
   */
  private Future<Head> advanceAgain(Head.Pending applied) {
    return heads
        .read()
        .compose(
            head ->
                applied.equals(head.pending())
                    ? heads.swap(head.advance())
                    : failedFuture(Heads.OVERTAKEN));
  }

  /** Chunks go first: they name users, and an erasure is answered once the journal is told. */
  private Future<Void> announce(Head head) {
    if (head.upTo() <= windows.stored().upTo()) {
      return succeededFuture();
    }
    return node.store()
        .dropChunks(heads.space(), head.upTo())
        .compose(
            dropped -> {
              JournalSession.Link link = session.link();
              // A journal of another name belongs to another store.
              return link == null || link.name() != head.roster().journal()
                  ? failedFuture(Heads.OVERTAKEN)
                  : session.append(() -> new Entry.Flushed(head.done()));
            });
  }
}
