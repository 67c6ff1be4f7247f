package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.append.JournalSession;
import dev.tally.counter.flush.Flusher;
import dev.tally.counter.node.Node;
import dev.tally.model.Edit;
import dev.tally.model.Problem;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.RecordWriter;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills an empty space from a backup, as one flush. The rows are first written as a record, which
 * changes nothing, and which the next flush drops if it is abandoned. Once the record is pinned,
 * every node's recovery applies it before taking a write, so it is finished whoever dies.
 *
 * <p>No acknowledged write is lost. The journal is wiped only if it holds none, and the pin expects
 * the head's version from before the wipe, which a node raises before it writes to a new journal.
 */
public final class SpaceRestore {
  /** With the gap on top, the arrival numbers of a window still fit a long. */
  public static final long MAX_UP_TO = 1L << 36;

  /**
   * The source may have gone on after its backup. The rows land this many windows later, a year of
   * flushes, so that they are news even to a cursor from that time.
   */
  private static final long GAP = 1 << 24;

  private static final int MAX_ATTEMPTS = 20;

  private final Node node;
  private final SpaceCounter counter;
  private final JournalSession session;
  private final Flusher flusher;
  private final Head before;
  private final Head.Exported source;
  private final long window;
  private final RecordWriter record;
  private Head.@Nullable Pending pending;

  SpaceRestore(
      Node node,
      SpaceCounter counter,
      JournalSession session,
      Flusher flusher,
      Head before,
      Head.Exported source) {
    this.node = node;
    this.counter = counter;
    this.session = session;
    this.flusher = flusher;
    this.before = before;
    this.source = source;
    window = source.upTo() + GAP;
    record =
        new RecordWriter(
            node.store(), counter.space().name(), before.upTo() + 1, node.random().nextLong());
  }

  public static Problem occupied(String space) {
    return new Problem(
        409, "space " + space + " holds other data; a backup goes into an empty store only");
  }

  static Future<Boolean> hasNoRows(Indexes indexes, String space) {
    List<Future<List<Row>>> firsts =
        Stream.of(Indexes.Table.values()).map(table -> indexes.all(space, table, null, 1)).toList();
    return Future.all(firsts).map(all -> firsts.stream().allMatch(rows -> rows.result().isEmpty()));
  }

  Future<SpaceRestore> begin() {
    if (isFilled(before)) {
      return succeededFuture(this);
    }
    return hasNoRows(node.indexes(), counter.space().name())
        .compose(
            empty ->
                empty && before.upTo() < window
                    ? succeededFuture(this)
                    : failedFuture(occupied(counter.space().name())));
  }

  /** Whether an earlier attempt got as far as the pin, and no write was flushed since. */
  private boolean isFilled(Head head) {
    return head.secret().equals(source.secret()) && head.latest().written() == window;
  }

  /** The rows' own windows are ignored. */
  public Future<Void> add(List<Row> rows) {
    if (!isFilled(before)) {
      rows.forEach(row -> record.add(row, true));
    }
    return record.spill();
  }

  public Future<Void> endRows() {
    List<Head.Queued> jobs =
        source.needsRepair() ? List.of(new Head.Queued(window, Edit.Repair.START)) : List.of();
    return record
        .finish(new Head.Flush(window, 0, jobs, source.carried(), window))
        .onSuccess(written -> pending = written.chunks() == 0 ? null : written)
        .mapEmpty();
  }

  /** Fails if the space has been written to since this began. */
  public Future<Void> verify() {
    return counter.flush(true).compose(flushed -> untouchedHead()).mapEmpty();
  }

  private Future<Head> untouchedHead() {
    return flusher
        .head()
        .compose(
            head ->
                isFilled(head) || (head.upTo() == before.upTo() && head.pending() == null)
                    ? succeededFuture(head)
                    : failedFuture(
                        new Problem(
                            409,
                            "space "
                                + counter.space().name()
                                + " was written to during the restore, and now holds other data")));
  }

  public Future<Void> commit() {
    return commit(1);
  }

  private Future<Void> commit(int attempt) {
    return untouchedHead()
        .compose(head -> isFilled(head) ? Future.<Void>succeededFuture() : pin(head))
        .recover(
            failure ->
                Flusher.OVERTAKEN.equals(failure) && attempt < MAX_ATTEMPTS
                    ? counter.flush(true).compose(flushed -> commit(attempt + 1))
                    : failedFuture(failure));
  }

  private Future<Void> pin(Head head) {
    return session
        .sync()
        .compose(current -> session.wipeIfFlushed())
        .compose(
            wiped ->
                wiped
                    ? flusher.swap(
                        head.adopt(source, counter.space(), node.random().nextLong(), pending))
                    : Future.<Head>failedFuture(Flusher.OVERTAKEN))
        .andThen(pinned -> session.recheck())
        .mapEmpty();
  }

  /** Whether this node answers from the restored rows by now. */
  public Future<Boolean> isServed() {
    return counter
        .catchUp()
        .map(
            current ->
                current
                    && counter.takesWrites()
                    && counter.secret().equals(source.secret())
                    && ((pending == null && !isFilled(before)) || counter.flushedUpTo() >= window));
  }
}
