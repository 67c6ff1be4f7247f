package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Streams;
import dev.tally.counter.live.Rollup;
import dev.tally.counter.node.Node;
import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Edit;
import dev.tally.model.Job;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One flush's share of a job: a page of likes, and with the last page the counts. Each step gives
 * what is left of its job. It reads the store as the head left it; no like of the job's content or
 * user arrives meanwhile.
 */
final class JobStep implements Job.Cases<Future<Optional<Job>>> {
  private static final int MAX_LIKES_PER_FLUSH = 10_000;
  private static final int LIKE_BYTES = 1600;

  /** Where a like moves to. */
  private record Holder(String content, String user) {}

  /** What a content had besides its counts. */
  private record Emptied(Description description, Row.Recent recent) {}

  private final Node node;
  private final Space space;
  private final Head head;
  private final long upTo;
  private final long now;
  private final RowChanges changes;
  private final Map<RowKey, Store.Put> rows;

  /**
   * @param rows where the changed rows go, other than those of counts
   */
  JobStep(
      Node node,
      Space space,
      Head head,
      long upTo,
      RowChanges changes,
      Map<RowKey, Store.Put> rows) {
    this.node = node;
    this.space = space;
    this.head = head;
    this.upTo = upTo;
    this.changes = changes;
    this.rows = rows;
    now = node.clock().millis();
  }

  @Override
  public Future<Optional<Job>> merge(Job.Merge merge) {
    return merge(merge, likesPerFlush());
  }

  /** Merges of different contents can share a step. */
  Future<Optional<Job>> merge(Job.Merge merge, int maxLikes) {
    return page(
        merge,
        Indexes.Side.CONTENT,
        merge.content(),
        maxLikes,
        page -> move(page, like -> new Holder(merge.into(), like.user())),
        () ->
            node.store()
                .get(space.storedName(), List.of(RowKey.Count.total(Subject.content(merge.into()))))
                .compose(
                    found ->
                        moveCounts(
                            merge.content(),
                            new Rows(found).total(Subject.content(merge.into())))));
  }

  private Future<?> moveCounts(String content, Row.Count target) {
    Subject into = target.key().subject();
    Rollup corrections = changes.corrections();
    return emptyCounts(
            content,
            row ->
                corrections.adjust(
                    new RowKey.Count(into, row.key().period()),
                    row.counts().counted(),
                    row.baseline()))
        .onSuccess(
            source -> {
              Description own = changes.applyTo(target).description();
              corrections.describe(
                  new Edit.Describe(
                      into.storedId(),
                      null,
                      own.title().isEmpty() ? source.description().title() : null,
                      own.hidden() || source.description().hidden()));
              corrections.replaceRecent(
                  into, changes.recentRules().sum(changes.recentOf(target), source.recent()));
            });
  }

  @Override
  public Future<Optional<Job>> mergeUser(Job.MergeUser merge) {
    return page(
        merge,
        Indexes.Side.USER,
        merge.user(),
        likesPerFlush(),
        page -> move(page, like -> new Holder(like.content(), merge.into())),
        Future::succeededFuture);
  }

  @Override
  public Future<Optional<Job>> rebuild(Job.Rebuild rebuild) {
    return new RebuildStep(node, space, head.traits(), changes, rebuild).run();
  }

  /** Its likes are emptied undated, so that the id can begin afresh. */
  @Override
  public Future<Optional<Job>> delete(Job.Delete delete) {
    return page(
        delete,
        Indexes.Side.CONTENT,
        delete.content(),
        likesPerFlush(),
        each(like -> empty(like, 0)),
        () -> dropCounts(delete.content()));
  }

  @Override
  public Future<Optional<Job>> erase(Job.Erase erase) {
    return page(
        erase,
        Indexes.Side.USER,
        erase.user(),
        likesPerFlush(),
        each(
            like -> {
              withdraw(like);
              uncount(like);
            }),
        Future::succeededFuture);
  }

  @Override
  public Future<Optional<Job>> repair(Job.Repair repair) {
    return new RepairStep(node, space, upTo, changes, this).run(repair);
  }

  int likesPerFlush() {
    return node.limits().perPage(LIKE_BYTES, MAX_LIKES_PER_FLUSH);
  }

  boolean isFull() {
    return rows.size() >= likesPerFlush();
  }

  void put(Row row, boolean isNew) {
    rows.put(row.key(), new Store.Put(row, isNew));
  }

  private Future<Optional<Job>> page(
      Job job,
      Indexes.Side side,
      String subject,
      int size,
      Function<List<Row.Liked>, Future<?>> use,
      Supplier<Future<?>> last) {
    return node.indexes()
        .anyLikes(space.storedName(), side, subject, size)
        .compose(
            page ->
                (page.isEmpty() ? succeededFuture() : use.apply(page))
                    .compose(
                        done ->
                            page.size() < size
                                ? last.get().map(Optional.empty())
                                : succeededFuture(Optional.of(job))));
  }

  private static Function<List<Row.Liked>, Future<?>> each(Consumer<Row.Liked> use) {
    return page -> {
      page.forEach(use);
      return succeededFuture();
    };
  }

  private Future<?> move(List<Row.Liked> page, Function<Row.Liked, Holder> into) {
    List<Holder> holders = page.stream().map(into).toList();
    List<RowKey.Pair> targets =
        Streams.zip(
                page.stream(),
                holders.stream(),
                (like, holder) -> head.traits().pair(holder.content(), holder.user(), like.kind()))
            .toList();
    return node.store()
        .get(space.storedName(), targets)
        .map(Rows::new)
        .onSuccess(
            stored -> {
              for (int i = 0; i < page.size(); i++) {
                move(page.get(i), holders.get(i), targets.get(i), stored);
                // After the target, so that the feed never misses the like.
                withdraw(page.get(i));
              }
            });
  }

  private void move(Row.Liked like, Holder into, RowKey.Pair target, Rows stored) {
    Like there = stored.like(target);
    if (there.held() == null && !rows.containsKey(target)) {
      long wishedAt = Math.max(like.wishedAt(), there.wishedAt());
      put(
          new Row.Liked(target, into.content(), into.user(), like.held(), wishedAt, upTo),
          !stored.has(target));
    } else if (!like.kind().equals(Like.VIEWED)) {
      // From the source, whose counts move last, so the target never shows too few.
      uncount(like);
    }
  }

  /** Dated now, so that importing an old file cannot bring it back. */
  private void withdraw(Row.Liked like) {
    empty(like, Math.max(now, like.wishedAt()));
  }

  private void empty(Row.Liked like, long wishedAt) {
    put(new Row.Unliked(like.key(), wishedAt, upTo), false);
  }

  /** Takes a like from the day on which it was counted, as if it had never been. */
  private void uncount(Row.Liked like) {
    changes
        .corrections()
        .withdraw(like.content(), head.traits().momentOf(like.held(), space, now), like.held(), 1);
  }

  /** The space keeps its days and its visitors. */
  private Future<?> dropCounts(String content) {
    RowKey.Count totals = RowKey.Count.total(Subject.SPACE);
    return emptyCounts(
            content,
            row ->
                changes
                    .corrections()
                    .adjust(
                        totals,
                        row.counts()
                            .counted()
                            .only(measure -> !measure.equals(Measure.VISITORS))
                            .negated(),
                        Counts.ZERO))
        .compose(emptied -> node.store().get(space.storedName(), List.of(totals)))
        .onSuccess(found -> changes.lift(new Rows(found).count(totals)));
  }

  /** Empties the content's rows, and hands each over. */
  private Future<Emptied> emptyCounts(String content, Consumer<Row.Count> each) {
    Subject subject = Subject.content(content);
    return node.countsOf(space.storedName(), subject, Period.FIRST_DAY, Period.LAST_DAY)
        .map(
            stored -> {
              Row.Count total = stored.total(subject);
              Emptied emptied =
                  new Emptied(changes.applyTo(total).description(), changes.recentOf(total));
              Set<RowKey.Count> keys = new LinkedHashSet<>(stored.days().toList());
              changes
                  .corrections()
                  .forEachDay(subject, day -> keys.add(RowKey.Count.day(subject, day)));
              keys.add(RowKey.Count.total(subject)); // Last, when its days have left it.
              for (RowKey.Count key : keys) {
                Row.Count row = changes.applyTo(stored.count(key));
                each.accept(row);
                changes.corrections().adjust(key, row.counts().negated(), row.baseline().negated());
              }
              changes.corrections().describe(Edit.Describe.all(content, Description.NONE));
              changes.corrections().replaceRecent(subject, Row.Recent.NONE);
              return emptied;
            });
  }
}
