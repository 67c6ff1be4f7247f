package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.append.JournalSession;
import dev.tally.counter.flush.Heads;
import dev.tally.counter.node.Node;
import dev.tally.model.Counts;
import dev.tally.model.Job;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.store.Flush;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Traits;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Fills an empty space from a backup, as one flush. The rows are first written as a record, which
 * changes nothing, and which the next flush drops if it is abandoned. Once the record is pinned,
 * every node's recovery applies it before taking a write, so it is finished whoever dies.
 *
 * <p>No acknowledged write is lost. The journal is wiped only if it holds none, and the pin expects
 * the head's version from before the wipe, which a node raises before it writes to a new journal.
 */
public record SpaceRestore(Node node, SpaceCounter counter, JournalSession session, Heads heads) {
  /** With the gap on top, the arrival numbers of a window still fit a long. */
  public static final long MAX_UP_TO = 1L << 36;

  /**
   * A restore that has begun.
   *
   * @param record the id for its record, and for the era that it begins
   */
  public record Begun(Space.Id space, Head before, Head.Exported source, long record) {
    /** Whether an earlier attempt got as far as the pin, and no write was flushed since. */
    public boolean isDoneIn(Head head) {
      return head.secret().equals(source.traits().secret()) && head.latest().written() == window();
    }

    /**
     * @param lastDay the latest day among its rows
     */
    public Flush flush(int lastDay) {
      List<Flush.Queued> jobs =
          source.traits().needsRepair()
              ? List.of(new Flush.Queued(window(), Job.Repair.START))
              : List.of();
      return new Flush(
          window(), record, 0, false, jobs, Map.of(), source.carried(), window(), lastDay);
    }

    /**
     * The source may have gone on after its backup; the rows are news even to a cursor from then.
     */
    private long window() {
      return source.upTo() + Flush.GAP;
    }
  }

  public static Problem occupied(String space) {
    return new Problem(
        409, "space " + space + " holds other data; a backup goes into an empty store only");
  }

  /** Whether neither the journal nor the store holds anything of this space. */
  public Future<Boolean> isEmpty() {
    return counter
        .flush(true)
        .compose(
            flushed ->
                Future.all(
                    Stream.of(Indexes.Table.values())
                        .map(table -> node.indexes().all(heads.space(), table, null, 1))
                        .toList()))
        .map(firsts -> firsts.<List<Row>>list().stream().allMatch(List::isEmpty));
  }

  public Future<Begun> begin(Head.Exported source) {
    return counter
        .flush(true)
        .compose(flushed -> heads.read())
        .compose(
            head -> {
              Begun begun = new Begun(counter.space().id(), head, source, node.random().nextLong());
              return begun.isDoneIn(head)
                  ? succeededFuture(begun)
                  : isEmpty()
                      .compose(
                          empty ->
                              empty && head.upTo() < begun.window()
                                  ? succeededFuture(begun)
                                  : failedFuture(occupied(name())));
            });
  }

  /** Fails if the space has been written to since the restore began. */
  public Future<Head> verify(Begun begun) {
    return counter
        .flush(true)
        .compose(flushed -> heads.read())
        .compose(
            head ->
                begun.isDoneIn(head)
                        || (head.upTo() == begun.before().upTo() && head.pending() == null)
                    ? succeededFuture(head)
                    : failedFuture(
                        new Problem(
                            409,
                            "space "
                                + name()
                                + " was written to during the restore, and now holds other data")));
  }

  /**
   * The backup's traits, under this node's rules.
   *
   * @param totals the backup's
   * @throws Problem if its data forbids those rules
   */
  public Traits adopt(Begun begun, Counts totals) {
    Traits source = begun.source().traits();
    return counter.space().hasRules()
        ? source.under(counter.space(), totals)
        : source.metIn(counter.space());
  }

  public Future<Void> commit(Begun begun, Head.Pending rows, Counts totals) {
    return Heads.retried(
        () ->
            verify(begun)
                .compose(
                    head ->
                        begun.isDoneIn(head)
                            ? succeededFuture()
                            : pin(
                                head.adopt(
                                    begun.source(),
                                    adopt(begun, totals),
                                    rows.chunks() == 0 ? null : rows))));
  }

  private Future<Void> pin(Head adopted) {
    return session
        .sync()
        .compose(current -> session.wipeIfFlushed())
        .compose(wiped -> wiped ? heads.swap(adopted) : Future.<Head>failedFuture(Heads.OVERTAKEN))
        .andThen(pinned -> session.interrupt(Heads.OVERTAKEN))
        .mapEmpty();
  }

  /** Whether this node answers from the restored rows by now. */
  public Future<Boolean> isServed(Begun begun, Head.Pending rows) {
    boolean empty = rows.chunks() == 0 && !begun.isDoneIn(begun.before());
    return counter
        .catchUp()
        .map(
            current ->
                current
                    && counter.takesWrites()
                    && counter.secret().equals(begun.source().traits().secret())
                    && (empty || counter.flushedUpTo() >= begun.window()));
  }

  private String name() {
    return counter.space().name();
  }
}
