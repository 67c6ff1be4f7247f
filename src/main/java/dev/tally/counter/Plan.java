package dev.tally.counter;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.Row;
import dev.tally.model.RowKey;
import dev.tally.model.Rows;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Works out the rows that sealed windows lead to, and writes them as a record. It reads the store
 * as the head left it: if another flush gets in between, this record's pin fails.
 */
final class Plan {
  private static final int ROWS_PER_READ = 4000;

  private final Node node;
  private final Space space;
  private final Head head;
  private final List<Window> windows;
  private final Window last;
  private final RecordWriter record;
  private final Adjustments adjustments = new Adjustments();
  private final Map<RowKey.Pair, Store.Put> jobLikes = new LinkedHashMap<>();
  private final List<Head.Queued> jobs;

  /** Whether nodes can bring their cached rows up to date by adding the windows. */
  private boolean plain = true;

  Plan(Node node, Space space, Head head, List<Window> windows) {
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
        .compose(done -> node.loop().offload(adjustments::keys))
        .compose(keys -> withStored(keys, this::writeCount))
        .compose(
            done ->
                record.finish(
                    new Head.Flush(
                        last.number,
                        plain ? requireNonNull(last.seal).id() : 0,
                        List.copyOf(jobs))));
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
    return new JobStep(node, space, head.secret(), last.number, adjustments, jobLikes)
        .run(jobs.get(0).job())
        .map(done -> done ? jobs.remove(0) : null);
  }

  /** Books views, tags and jobs, and gives each pair's wishes, window by window, in key order. */
  private List<List<Window.Pair>> gather() {
    List<Window.Pair> pairs = new ArrayList<>();
    for (Window window : windows) {
      window.contents.forEach(
          (content, increments) -> {
            for (Increments.Day day : increments.days()) {
              adjustments.addOnDay(
                  content, day.day, new Counts(day.views, day.visitors, 0, Map.of()));
            }
            if (increments.tags != null) {
              adjustments.setTags(content, increments.tags);
            }
          });
      pairs.addAll(window.pairs.values());
      window.jobs.forEach(job -> jobs.add(new Head.Queued(window.number, job)));
    }
    pairs.sort(Comparator.comparing(pair -> pair.key));
    List<List<Window.Pair>> wishes = new ArrayList<>(pairs.size());
    for (int first = 0, end = 0; first < pairs.size(); first = end) {
      while (end < pairs.size() && pairs.get(end).key.equals(pairs.get(first).key)) {
        end++;
      }
      wishes.add(pairs.subList(first, end));
    }
    return wishes;
  }

  private Future<Void> writeLikes(List<List<Window.Pair>> wishes) {
    return withStored(wishes, pairs -> pairs.get(0).key, this::replay)
        .onSuccess(done -> jobLikes.values().forEach(put -> record.add(put.row(), put.isNew())));
  }

  /**
   * Likes are counted from the stored row, not from the live answers, so the stored count equals
   * the likers whatever the journal has lost.
   */
  private void replay(List<Window.Pair> pairs, Rows stored) {
    RowKey.Pair key = pairs.get(0).key;
    Store.Put byJob = jobLikes.remove(key);
    Like before = byJob != null ? ((Row.Pair) byJob.row()).like() : stored.like(key);
    Like like = before;
    for (Window.Pair pair : pairs) {
      plain &= like.equals(pair.first.wish.prior());
      for (Window.Step step = pair.first; step != null; step = step.next) {
        Like next = step.wish.applyTo(like, step.arrival);
        if (next.liked() != like.liked()) {
          adjustments.book(
              step.wish.content(), step.wish.day(), Like.counts(step.wish.kind(), next.liked()));
        }
        like = next;
      }
    }
    if (byJob != null || !like.equals(before)) {
      Entry.Wish wish = pairs.get(0).first.wish;
      Place place = like.place();
      record.add(
          place == null
              ? new Row.Unliked(key, like.wishedAt(), last.number)
              : new Row.Liked(
                  key,
                  wish.content(),
                  wish.user(),
                  wish.kind(),
                  place,
                  like.wishedAt(),
                  last.number),
          !stored.has(key));
    }
  }

  /** After the events, so that a total counts everything up to the seal. */
  private Future<Void> setBaselines() {
    List<Edit.Baseline> baselines =
        windows.stream().flatMap(window -> window.baselines.stream()).toList();
    plain &= baselines.isEmpty();
    return withStored(
        baselines,
        Edit.Baseline::row,
        (baseline, stored) -> adjustments.set(baseline, stored.count(baseline.row())));
  }

  private Future<Void> writeImports() {
    Map<RowKey.Import, Edit.Progress> latest = new LinkedHashMap<>();
    windows.forEach(
        window ->
            window.imports.forEach(
                (name, progress) -> latest.put(new RowKey.Import(name), progress)));
    return withStored(
        latest.keySet(),
        (key, stored) -> {
          Edit.Progress progress = requireNonNull(latest.get(key));
          record.add(
              new Row.Import(key, progress.lines(), progress.digest(), last.number),
              !stored.has(key));
        });
  }

  private void writeCount(RowKey.Count key, Rows stored) {
    Row.Count before = stored.count(key);
    Row.Count row = adjustments.applyTo(before, last.number);
    if (!row.counts().equals(before.counts())
        || !row.baseline().equals(before.baseline())
        || !row.tags().equals(before.tags())) {
      record.add(row, !stored.has(key));
    }
  }

  private <K extends RowKey> Future<Void> withStored(Iterable<K> keys, BiConsumer<K, Rows> each) {
    return withStored(keys, key -> key, each);
  }

  /** A page at a time, so that a flush holds few rows in memory however many it writes. */
  private <T> Future<Void> withStored(
      Iterable<T> items, Function<T, RowKey> keyOf, BiConsumer<T, Rows> each) {
    return Sequence.each(
        Iterables.partition(items, ROWS_PER_READ),
        page ->
            node.store()
                .get(space.name(), page.stream().map(keyOf).toList())
                .compose(
                    found ->
                        node.loop()
                            .offload(
                                () -> {
                                  Rows stored = new Rows(found);
                                  page.forEach(item -> each.accept(item, stored));
                                  return stored;
                                }))
                .compose(done -> record.spill()));
  }
}
