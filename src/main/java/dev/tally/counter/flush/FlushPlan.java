package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import dev.tally.async.Sequence;
import dev.tally.counter.live.Window;
import dev.tally.counter.live.WindowLikes;
import dev.tally.counter.node.Node;
import dev.tally.journal.Entry;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.store.Head;
import dev.tally.store.RecordWriter;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Works out the rows that sealed windows lead to, and writes them as a record. It reads the store
 * as the head left it: if another flush gets in between, this record's pin fails.
 */
final class FlushPlan {
  private static final int ROWS_PER_READ = 1000;

  private final Node node;
  private final Space space;
  private final Head head;
  private final List<Window> windows;
  private final Window last;
  private final FlushPace pace;
  private final RecordWriter record;
  private final RowChanges changes = new RowChanges();
  private final Map<RowKey.Pair, Store.Put> jobLikes = new LinkedHashMap<>();
  private final List<Head.Queued> jobs;

  /** Whether nodes can bring their cached rows up to date by adding the windows. */
  private boolean plain = true;

  FlushPlan(Node node, Space space, Head head, List<Window> windows, FlushPace pace) {
    this.pace = pace;
    this.node = node;
    this.space = space;
    this.head = head;
    this.windows = windows;
    last = windows.get(windows.size() - 1);
    record =
        new RecordWriter(node.store(), space.name(), head.upTo() + 1, node.random().nextLong());
    jobs = new ArrayList<>(head.done().jobs());
  }

  Future<Head.Pending> write() {
    return stepJob()
        .compose(done -> node.loop().offload(this::gather))
        .compose(this::writeLikes)
        .compose(done -> setBaselines())
        .compose(done -> writeImports())
        .compose(done -> node.loop().offload(changes::keys))
        .compose(keys -> withStored(keys, List::of, this::writeCount))
        .compose(
            done ->
                record.finish(
                    new Head.Flush(
                        last.number,
                        plain ? requireNonNull(last.seal).id() : 0,
                        List.copyOf(jobs),
                        LongMath.saturatedAdd(head.done().carried(), changes.carried()),
                        windows.stream().allMatch(Window::isEmpty)
                            ? head.done().written()
                            : last.number)));
  }

  int rows() {
    return record.rows();
  }

  /** A job starts one flush after its entry, when the store holds every like before it. */
  private Future<?> stepJob() {
    if (jobs.isEmpty()) {
      return succeededFuture();
    }
    plain = false;
    Head.Queued first = jobs.remove(0);
    return new JobStep(node, space, head, last.number, changes, jobLikes, record)
        .run(first.job())
        .onSuccess(
            rest -> rest.ifPresent(job -> jobs.add(0, new Head.Queued(first.window(), job))));
  }

  private Future<Void> writeLikes(List<List<WindowLikes.Step>> wishes) {
    return withStored(wishes, steps -> List.of(steps.get(0).wish().pair()), this::replay)
        .onSuccess(done -> jobLikes.values().forEach(put -> record.add(put.row(), put.isNew())));
  }

  /** Books views, tags and jobs, and gives each pair's wishes. */
  private List<List<WindowLikes.Step>> gather() {
    changes.include(windows);
    for (Window window : windows) {
      window.jobs.forEach(job -> jobs.add(new Head.Queued(window.number, job)));
    }
    if (head.needsRepair()) {
      // Only now: all that format 1 left in the journal comes first.
      jobs.add(new Head.Queued(last.number, Edit.Repair.START));
    }
    return WindowLikes.byPair(windows);
  }

  /**
   * Likes are counted from the stored row, not from the live answers, so the stored count equals
   * the likers whatever the journal has lost.
   */
  private void replay(List<WindowLikes.Step> steps, Rows stored) {
    Entry.Wish first = steps.get(0).wish();
    RowKey.Pair key = first.pair();
    Store.Put byJob = jobLikes.remove(key);
    Row.Pair row = byJob != null ? (Row.Pair) byJob.row() : stored.pair(key);
    Like before = row.like();
    Like like = before;
    OptionalInt day = row instanceof Row.Liked liked ? liked.day() : OptionalInt.empty();
    for (WindowLikes.Step step : steps) {
      Entry.Wish wish = step.wish();
      plain &= !step.opens() || like.equals(wish.prior());
      Like next = wish.applyTo(like, step.arrival());
      if (next.liked() != like.liked()) {
        changes.book(wish.content(), wish.day(), Like.counts(wish.kind(), next.liked()));
        day = OptionalInt.of(wish.day());
      }
      like = next;
    }
    if (byJob != null || !like.equals(before)) {
      record.add(first.row(like, day, last.number), !stored.has(key));
    }
  }

  /** After the events, so that a total counts everything up to the seal. */
  private Future<Void> setBaselines() {
    List<Edit.Baseline> baselines =
        windows.stream().flatMap(window -> window.baselines.stream()).toList();
    plain &= baselines.isEmpty();
    return withStored(baselines, baseline -> RowChanges.rollup(baseline.row()), changes::set);
  }

  private Future<Void> writeImports() {
    Map<RowKey.Import, Edit.Progress> latest = new LinkedHashMap<>();
    windows.forEach(
        window ->
            window.imports.forEach(
                (name, progress) -> latest.put(new RowKey.Import(name), progress)));
    return withStored(
        latest.keySet(),
        List::of,
        (key, stored) -> {
          Edit.Progress progress = requireNonNull(latest.get(key));
          record.add(
              new Row.Import(key, progress.lines(), progress.digest(), last.number),
              !stored.has(key));
        });
  }

  private void writeCount(RowKey.Count key, Rows stored) {
    Row.Count before = stored.count(key);
    Row.Count row = changes.applyTo(before, last.number);
    if (!row.counts().equals(before.counts())
        || !row.baseline().equals(before.baseline())
        || !row.tags().equals(before.tags())) {
      record.add(row, !stored.has(key));
    }
  }

  /** A page at a time, so that a flush holds few rows in memory however many it writes. */
  private <T> Future<Void> withStored(
      Iterable<T> items, Function<T, List<? extends RowKey>> keysOf, BiConsumer<T, Rows> each) {
    record Page<T>(List<T> items, List<Row> found) {}
    return Sequence.ahead(
        Iterables.partition(items, ROWS_PER_READ),
        some ->
            node.store()
                .get(
                    space.name(),
                    some.stream()
                        .<RowKey>flatMap(item -> keysOf.apply(item).stream())
                        .distinct()
                        .toList())
                .map(found -> new Page<>(some, found)),
        page ->
            node.loop()
                .offload(
                    () -> {
                      Rows stored = new Rows(page.found());
                      page.items().forEach(item -> each.accept(item, stored));
                      return stored;
                    })
                .compose(done -> record.spill())
                .compose(done -> pace.rest()));
  }
}
