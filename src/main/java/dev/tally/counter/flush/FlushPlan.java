package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import dev.tally.async.Sequence;
import dev.tally.counter.live.RecentRules;
import dev.tally.counter.live.Rollup;
import dev.tally.counter.live.Window;
import dev.tally.counter.live.WindowLikes;
import dev.tally.counter.node.Node;
import dev.tally.model.Edit;
import dev.tally.model.Job;
import dev.tally.model.Period;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.store.Flush;
import dev.tally.store.Head;
import dev.tally.store.RecordWriter;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import dev.tally.store.StoredChoices;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out the rows that sealed windows lead to, and writes them as a record. It reads the store
 * as the head left it: if another flush gets in between, this record's pin fails.
 *
 * <p>Its state changes on the loop only. Long work goes to another thread as a function of things
 * that no longer change.
 */
final class FlushPlan {

  private final Node node;
  private final Space space;
  private final Head head;
  private final List<Window> windows;
  private final Predicate<WindowLikes.Step> isNewPair;
  private final long upTo;

  private final RecordWriter record;
  private final RowChanges changes;
  private final List<Store.Put> vacated = new ArrayList<>();
  private final Map<RowKey, Store.Put> jobRows = new LinkedHashMap<>();
  private final Deque<Flush.Queued> jobs;

  /** Whether nodes can bring their cached rows up to date by adding the windows. */
  private boolean plain;

  private boolean sawRowsAhead;

  /**
   * @param isNewPair tells the pairs, by their first steps, that surely have no row at this head
   */
  FlushPlan(
      Node node,
      Space space,
      Head head,
      List<Window> windows,
      Predicate<WindowLikes.Step> isNewPair) {
    this.isNewPair = isNewPair;
    this.node = node;
    this.space = space;
    this.head = head;
    this.windows = windows;
    changes =
        new RowChanges(
            new RecentRules(head.traits().trending(), space.timezone(), node.clock().millis()));

    upTo = windows.get(windows.size() - 1).number();
    record =
        new RecordWriter(
            head.upTo() + 1,
            node.random().nextLong(),
            (chunk, bytes) -> node.store().putChunk(space.storedName(), chunk, bytes));
    jobs = new ArrayDeque<>(head.done().jobs());
    plain = jobs.isEmpty();
  }

  Future<Head.Pending> write() {
    return stepJob()
        .compose(
            done -> node.loop().offload(() -> Rollup.sum(Lists.transform(windows, Window::counts))))
        .onSuccess(changes::include)
        .compose(included -> writeLikes())
        .compose(done -> setBaselines())
        .compose(done -> writeImports())
        .compose(done -> record.add(jobRows.values()))
        .compose(done -> record.add(vacated))
        .map(done -> summary())
        .compose(flush -> writeCounts(flush).compose(done -> record.finish(flush)));
  }

  /** Whether it has read a row that the head does not know of. */
  boolean sawRowsAhead() {
    return sawRowsAhead;
  }

  int rows() {
    return record.rows();
  }

  /** A job starts one flush after its entry, when the store holds every like before it. */
  private Future<?> stepJob() {
    Flush.Queued first = jobs.poll();
    return first == null
        ? succeededFuture()
        : first
            .job()
            .match(new JobStep(node, space, head, upTo, changes, jobRows))
            .onSuccess(
                rest ->
                    rest.ifPresent(job -> jobs.addFirst(new Flush.Queued(first.window(), job))));
  }

  private Future<Void> writeLikes() {
    Map<RowKey.Pair, Row.Pair> byJob =
        jobRows.values().stream()
            .map(Store.Put::row)
            .filter(Row.Pair.class::isInstance)
            .map(Row.Pair.class::cast)
            .collect(Collectors.toUnmodifiableMap(Row.Pair::key, row -> row));
    return node.loop()
        .offload(() -> WindowLikes.byPair(windows))
        .compose(
            pairs ->
                withStored(
                    pairs,
                    steps ->
                        isNewPair.test(steps.get(0))
                            ? Stream.empty()
                            : Stream.of(steps.get(0).wish().pair()),
                    (page, stored) ->
                        node.loop()
                            .offload(() -> ChangedLikes.of(page, stored, byJob, upTo))
                            .compose(this::add)));
  }

  private Future<Void> add(ChangedLikes likes) {
    plain &= likes.miscounts().isEmpty();
    likes.miscounts().forEach(wrong -> wrong.correct(changes.corrections()));
    if (!jobRows.isEmpty()) {
      Iterables.concat(likes.puts(), likes.vacated())
          .forEach(put -> jobRows.remove(put.row().key()));
    }
    vacated.addAll(likes.vacated());
    return record.add(likes.puts());
  }

  /** After the events, so that a total counts everything up to the seal. */
  private Future<Void> setBaselines() {
    List<Edit.Baseline> baselines =
        windows.stream().flatMap(window -> window.baselines().stream()).toList();
    plain &= baselines.isEmpty();
    return withStored(
        baselines,
        baseline -> Rollup.including(baseline.row()).stream(),
        (page, stored) -> {
          page.forEach(baseline -> changes.set(baseline, stored));
          return succeededFuture();
        });
  }

  private Future<Void> writeImports() {
    Map<String, Row.Import> latest = new LinkedHashMap<>();
    windows.forEach(
        window ->
            window
                .imports()
                .forEach(
                    (name, progress) ->
                        latest.put(
                            name,
                            new Row.Import(
                                new RowKey.Import(name),
                                progress.lines(),
                                progress.digest(),
                                upTo))));
    return withStored(
        latest.values(),
        row -> Stream.of(row.key()),
        (page, stored) ->
            record.add(Lists.transform(page, row -> new Store.Put(row, !stored.has(row.key())))));
  }

  private Future<Void> writeCounts(Flush flush) {
    StoredChoices choices = head.traits().choices();
    ChangedCounts counts = changes.finish(choices, head.done().lastOwnDay(), upTo);
    TagTotals tags =
        new TagTotals(
            head.traits().needsRepair() ? content -> false : head.done().summedByTag(),
            flush.summedByTag(),
            2 * node.limits().pageBytes());
    return Sequence.repeat(
        () ->
            forEachPage(
                    counts,
                    page -> {
                      page.tagged().forEach(tags::add);
                      return tags.isFirstRound() ? record.add(page.puts()) : succeededFuture();
                    })
                .compose(
                    done ->
                        withStored(
                            tags.keys(),
                            Stream::of,
                            (page, stored) -> record.add(tags.puts(page, stored, choices, upTo))))
                .map(done -> tags.nextRound()));
  }

  private Future<Void> forEachPage(
      ChangedCounts counts, Function<ChangedCounts.Page, Future<Void>> use) {
    return node.loop()
        .offload(counts::subjects)
        .compose(
            subjects ->
                withStored(
                    subjects,
                    subject -> Stream.of(RowKey.Count.total(subject)),
                    (page, totals) ->
                        node.store()
                            .get(space.storedName(), counts.ownDays(page, totals))
                            .compose(
                                days ->
                                    node.loop().offload(() -> counts.page(page, totals.with(days))))
                            .compose(use)));
  }

  private Flush summary() {
    windows.forEach(window -> jobs.addAll(window.jobs()));
    if (head.traits().needsRepair()) {
      // Only now: all that format 1 left in the journal comes first.
      jobs.add(new Flush.Queued(upTo, Job.Repair.START));
    } else if (!head.traits().stale().isEmpty()) {
      jobs.add(new Flush.Queued(upTo, Job.Rebuild.of(head.traits().stale())));
    }
    return new Flush(
        upTo,
        head.timeline().era(),
        requireNonNull(windows.get(windows.size() - 1).seal()).id(),
        plain,
        List.copyOf(jobs),
        Maps.toMap(head.roster().writers(), this::lastBatch),
        windows.stream()
            .mapToLong(Window::added)
            .reduce(
                LongMath.saturatedAdd(head.done().carried(), changes.carried()),
                LongMath::saturatedAdd),
        windows.stream().allMatch(Window::isEmpty) ? head.done().written() : upTo,
        lastOwnDay());
  }

  private long lastBatch(long writer) {
    return windows.stream()
        .mapToLong(window -> window.lastBatch(writer))
        .reduce(head.done().batches().getOrDefault(writer, 0L), Math::max);
  }

  /** Format 1's last day is known once the repair has read them all. */
  private int lastOwnDay() {
    int known = head.done().lastOwnDay();
    return known < Period.LAST_DAY
        ? known
        : head.done()
            .repair()
            .filter(repair -> repair.stage() != Job.Repair.Stage.DAYS)
            .map(Job.Repair::lastDay)
            .orElse(known);
  }

  /** A page at a time, so that a flush holds few rows in memory however many it writes. */
  private <T> Future<Void> withStored(
      Iterable<T> items,
      Function<T, Stream<? extends RowKey>> keysOf,
      BiFunction<List<T>, Rows, Future<?>> use) {
    record Page<T>(List<T> items, Rows stored) {}
    return Sequence.ahead(
        Iterables.partition(items, node.limits().countsPerPage(space)),
        some ->
            node.store()
                .get(
                    space.storedName(),
                    some.stream()
                        .<RowKey>flatMap(keysOf)
                        .collect(Collectors.toCollection(LinkedHashSet::new)))
                .map(found -> new Page<>(some, new Rows(found))),
        page -> {
          sawRowsAhead |= page.stored().upTo() > head.upTo();
          return use.apply(page.items(), page.stored());
        });
  }
}
