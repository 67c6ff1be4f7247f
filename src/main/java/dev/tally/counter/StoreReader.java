package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;

import com.google.common.collect.Lists;
import dev.tally.async.Sequence;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.node.FaultLog;
import dev.tally.counter.node.Node;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Reads one space's stored rows for queries, within a request's limits. */
public final class StoreReader {
  private static final int MAX_DAYS_PER_READ = 15_000;

  private final Node node;
  private final Supplier<Space> space;
  private final FaultLog faults;

  StoreReader(Node node, Supplier<Space> space) {
    this.node = node;
    this.space = space;
    faults =
        new FaultLog(
            space.get().name(), "read", "lists, days and rankings get 503", node.metrics());
  }

  /** Those of the subjects' totals that the store has. */
  public Future<List<Row.Count>> totals(List<Subject> subjects) {
    return bounded(
            () ->
                node.store()
                    .get(
                        space.get().storedName(),
                        subjects.stream().map(RowKey.Count::total).toList()))
        .map(found -> found.stream().map(Row.Count.class::cast).toList());
  }

  /** Hands over the contents' stored days, for as many at a time as fit in memory. */
  public Future<Void> withDays(
      List<Row.Count> totals, Indexes.Span span, BiConsumer<List<Row.Count>, Rows> use) {
    int rows = node.limits().perPage(1000 + 300 * space.get().measureCount(), MAX_DAYS_PER_READ);
    int days = span.isAllTime() ? 1 : span.lastDay() - span.firstDay() + 1;
    return Sequence.each(
        Lists.partition(totals, Math.max(1, rows / days)),
        some -> {
          List<String> ids =
              some.stream()
                  .filter(total -> !span.isAllTime() && total.mayHaveOwnDays(span.firstDay()))
                  .map(total -> total.key().id())
                  .toList();
          return bounded(
                  () ->
                      node.indexes()
                          .daysOf(space.get().storedName(), ids, span.firstDay(), span.lastDay()))
              .onSuccess(own -> use.accept(some, new Rows(some).with(own)));
        });
  }

  /** A subject's stored total and days. */
  public Future<Rows> days(Subject subject, int from, int to) {
    return bounded(() -> node.countsOf(space.get().storedName(), subject, from, to));
  }

  /** Limits a read of the store to the time that any other wait has. */
  public <T> Future<T> bounded(Supplier<Future<T>> read) {
    return node.deadlines().within(logged(node.admission().admitScan(read)), RowLoader.AWAY);
  }

  /** The one place where a read's failure becomes a refusal, and its cause is logged. */
  public <T> Future<T> logged(Future<T> read) {
    return read.onSuccess(any -> faults.clear())
        .recover(failure -> failedFuture(faults.refusal(failure, RowLoader.AWAY)));
  }
}
