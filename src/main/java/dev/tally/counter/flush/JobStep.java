package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import dev.tally.counter.node.Node;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Ids;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.RecordWriter;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One flush's share of a merge, a delete or an erasure: a page of likes, and with the last page the
 * counts. It reads the store as the head left it; no like of its content or user arrives meanwhile.
 */
final class JobStep {
  static final int LIKES_PER_FLUSH = 10_000;

  private final Node node;
  private final Space space;
  private final Head head;
  private final long upTo;
  private final long now;
  private final RowChanges changes;
  private final Map<RowKey.Pair, Store.Put> likes;
  private final RecordWriter record;

  /**
   * @param likes where the changed likes go
   */
  JobStep(
      Node node,
      Space space,
      Head head,
      long upTo,
      RowChanges changes,
      Map<RowKey.Pair, Store.Put> likes,
      RecordWriter record) {
    this.node = node;
    this.space = space;
    this.head = head;
    this.upTo = upTo;
    this.changes = changes;
    this.likes = likes;
    this.record = record;
    now = node.clock().millis();
  }

  /** Gives what is left of the job. */
  Future<Optional<Edit.Job>> run(Edit.Job job) {
    if (job instanceof Edit.Repair repair) {
      return new RepairStep(node, space, changes, this).run(repair);
    }
    Future<Boolean> done;
    if (job instanceof Edit.Merge merge) {
      done = merge(merge, LIKES_PER_FLUSH);
    } else if (job instanceof Edit.Delete delete) {
      done =
          page(
              Indexes.Side.CONTENT,
              delete.content(),
              LIKES_PER_FLUSH,
              this::drop,
              () -> dropCounts(delete.content()));
    } else {
      done =
          page(
              Indexes.Side.USER,
              ((Edit.Erase) job).user(),
              LIKES_PER_FLUSH,
              this::withdraw,
              Future::succeededFuture);
    }
    return done.map(all -> all ? Optional.empty() : Optional.of(job));
  }

  /** Gives whether it is done. Merges of different contents can share a step. */
  Future<Boolean> merge(Edit.Merge merge, int maxLikes) {
    return page(
        Indexes.Side.CONTENT,
        merge.content(),
        maxLikes,
        page -> move(page, merge),
        () -> moveCounts(merge));
  }

  boolean isFull() {
    return likes.size() >= LIKES_PER_FLUSH;
  }

  /** Adds the row of an import that is not stored yet. */
  void addImport(Edit.Progress progress) {
    record.add(
        new Row.Import(
            new RowKey.Import(progress.name()), progress.lines(), progress.digest(), upTo),
        true);
  }

  private Future<Boolean> page(
      Indexes.Side side,
      String subject,
      int size,
      Function<List<Row.Liked>, Future<?>> each,
      Supplier<Future<?>> last) {
    return node.indexes()
        .anyLikes(space.name(), side, subject, size)
        .compose(
            page ->
                (page.isEmpty() ? succeededFuture() : each.apply(page))
                    .compose(
                        done ->
                            page.size() < size ? last.get().map(true) : succeededFuture(false)));
  }

  /** Dated now, so that importing an old file cannot bring them back. */
  private Future<?> withdraw(List<Row.Liked> page) {
    for (Row.Liked like : page) {
      empty(like, Math.max(now, like.wishedAt()));
      uncount(like);
    }
    return succeededFuture();
  }

  /** Takes a like from the day on which it was counted, as if it had never been. */
  private void uncount(Row.Liked like) {
    ZoneId zone = requireNonNullElse(head.upgradeZone(), space.timezone());
    int day =
        like.day()
            .orElseGet(
                () ->
                    (int)
                        LocalDate.ofInstant(Instant.ofEpochMilli(like.place().since()), zone)
                            .toEpochDay());
    changes.book(like.content(), day, Like.counts(like.kind(), false));
  }

  /** Undated, so that the id can begin afresh. */
  private Future<?> drop(List<Row.Liked> page) {
    page.forEach(like -> empty(like, 0));
    return succeededFuture();
  }

  private Future<?> move(List<Row.Liked> page, Edit.Merge merge) {
    List<RowKey.Pair> targets =
        page.stream()
            .map(like -> head.secret().pair(merge.into(), like.user(), like.kind()))
            .toList();
    return node.store()
        .get(space.name(), targets)
        .map(Rows::new)
        .onSuccess(
            stored -> {
              for (int i = 0; i < page.size(); i++) {
                move(page.get(i), merge.into(), targets.get(i), stored);
              }
            });
  }

  private void move(Row.Liked like, String into, RowKey.Pair target, Rows stored) {
    empty(like, Math.max(now, like.wishedAt()));
    Like there = stored.like(target);
    if (!there.liked() && !likes.containsKey(target)) {
      long wishedAt = Math.max(like.wishedAt(), there.wishedAt());
      Row moved =
          new Row.Liked(
              target, into, like.user(), like.kind(), like.place(), like.day(), wishedAt, upTo);
      likes.put(target, new Store.Put(moved, !stored.has(target)));
    } else if (!like.kind().equals(Like.VIEWED)) {
      // From the source, whose counts move last, so the target never shows too few.
      uncount(like);
    }
  }

  private void empty(Row.Liked like, long wishedAt) {
    likes.put(like.key(), new Store.Put(new Row.Unliked(like.key(), wishedAt, upTo), false));
  }

  private Future<?> moveCounts(Edit.Merge merge) {
    return emptyCounts(
        merge.content(),
        row -> {
          RowKey.Count target = new RowKey.Count(merge.into(), row.key().day());
          changes.add(target, row.counts());
          changes.addBaseline(target, row.baseline());
        });
  }

  /** The space keeps its days and its visitors. */
  private Future<?> dropCounts(String content) {
    RowKey.Count totals = RowKey.Count.allTime(Ids.SPACE);
    return emptyCounts(
            content,
            row -> {
              if (row.key().isAllTime()) {
                Counts visitors = Counts.of(Counts.VISITORS, row.counts().visitors());
                changes.add(totals, visitors.minus(row.counts()));
              }
            })
        .compose(emptied -> node.store().get(space.name(), List.of(totals)))
        .onSuccess(found -> changes.lift(new Rows(found).count(totals)));
  }

  /** Hands over each of the content's rows, with this step's bookings, and empties it. */
  private Future<?> emptyCounts(String content, Consumer<Row.Count> each) {
    Future<List<Row.Count>> days = node.indexes().allDays(space.name(), content);
    Future<List<Row>> allTime =
        node.store().get(space.name(), List.of(RowKey.Count.allTime(content)));
    return Future.all(days, allTime)
        .onSuccess(
            both -> {
              Rows stored =
                  new Rows(
                      Stream.<Row>concat(days.result().stream(), allTime.result().stream())
                          .toList());
              Set<RowKey.Count> keys = new LinkedHashSet<>(changes.rowsOf(content));
              keys.add(RowKey.Count.allTime(content));
              days.result().forEach(day -> keys.add(day.key()));
              for (RowKey.Count key : keys) {
                Row.Count row = changes.applyTo(stored.count(key), upTo);
                each.accept(row);
                changes.add(key, Counts.ZERO.minus(row.counts()));
                changes.addBaseline(key, Counts.ZERO.minus(row.baseline()));
              }
              changes.setTags(content, List.of());
            });
  }
}
