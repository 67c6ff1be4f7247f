package dev.tally.counter;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Ids;
import dev.tally.model.Like;
import dev.tally.model.Row;
import dev.tally.model.RowKey;
import dev.tally.model.Rows;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One flush's share of a merge, a delete or an erasure: a page of likes, and with the last page the
 * counts. It reads the store as the head left it; no like of its content or user arrives meanwhile.
 */
final class JobStep {
  static final int LIKES_PER_FLUSH = 10_000;

  private final Node node;
  private final String space;
  private final Secret secret;
  private final long upTo;
  private final long now;
  private final int today;
  private final Adjustments adjustments;
  private final Map<RowKey.Pair, Store.Put> likes;

  /**
   * @param likes where the changed likes go
   */
  JobStep(
      Node node,
      Space space,
      Secret secret,
      long upTo,
      Adjustments adjustments,
      Map<RowKey.Pair, Store.Put> likes) {
    this.node = node;
    this.space = space.name();
    this.secret = secret;
    this.upTo = upTo;
    this.adjustments = adjustments;
    this.likes = likes;
    now = node.clock().millis();
    today = space.dayOf(now);
  }

  /** Gives whether the job is done. */
  Future<Boolean> run(Edit.Job job) {
    if (job instanceof Edit.Merge merge) {
      return page(
          Indexes.Side.CONTENT,
          merge.content(),
          page -> move(page, merge),
          () -> moveCounts(merge));
    } else if (job instanceof Edit.Delete delete) {
      return page(
          Indexes.Side.CONTENT, delete.content(), this::drop, () -> dropCounts(delete.content()));
    }
    return page(
        Indexes.Side.USER, ((Edit.Erase) job).user(), this::withdraw, Future::succeededFuture);
  }

  private Future<Boolean> page(
      Indexes.Side side,
      String subject,
      Function<List<Row.Liked>, Future<?>> each,
      Supplier<Future<?>> last) {
    return node.indexes()
        .anyLikes(space, side, subject, LIKES_PER_FLUSH)
        .compose(
            page ->
                each.apply(page)
                    .compose(
                        done ->
                            page.size() < LIKES_PER_FLUSH
                                ? last.get().map(true)
                                : succeededFuture(false)));
  }

  /** Dated now, so that importing an old file cannot bring them back. */
  private Future<?> withdraw(List<Row.Liked> page) {
    for (Row.Liked like : page) {
      empty(like, Math.max(now, like.wishedAt()));
      adjustments.book(like.content(), today, Like.counts(like.kind(), false));
    }
    return succeededFuture();
  }

  /** Undated, so that the id can begin afresh. */
  private Future<?> drop(List<Row.Liked> page) {
    page.forEach(like -> empty(like, 0));
    return succeededFuture();
  }

  private Future<?> move(List<Row.Liked> page, Edit.Merge merge) {
    List<RowKey.Pair> targets =
        page.stream().map(like -> secret.pair(merge.into(), like.user(), like.kind())).toList();
    return node.store()
        .get(space, targets)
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
    if (!there.liked()) {
      long wishedAt = Math.max(like.wishedAt(), there.wishedAt());
      Row moved =
          new Row.Liked(target, into, like.user(), like.kind(), like.place(), wishedAt, upTo);
      likes.put(target, new Store.Put(moved, !stored.has(target)));
    } else if (!like.kind().equals(Like.VIEWED)) {
      // Booked on the source, whose counts move last, so the target never shows too few.
      adjustments.book(like.content(), today, Like.counts(like.kind(), false));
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
          adjustments.add(target, row.counts());
          adjustments.addBaseline(target, row.baseline());
        });
  }

  /** The space keeps its days and its visitors. */
  private Future<?> dropCounts(String content) {
    return emptyCounts(
        content,
        row -> {
          if (row.key().isAllTime()) {
            Counts visitors = Counts.of(Counts.VISITORS, row.counts().visitors());
            adjustments.add(RowKey.Count.allTime(Ids.SPACE), visitors.minus(row.counts()));
          }
        });
  }

  /** Hands over each of the content's rows, with this step's bookings, and empties it. */
  private Future<?> emptyCounts(String content, Consumer<Row.Count> each) {
    RowKey.Count allTime = RowKey.Count.allTime(content);
    RowKey.Count ofToday = new RowKey.Count(content, today);
    Future<List<Row.Count>> days =
        node.indexes()
            .days(
                space,
                new RowKey.Count(content, Indexes.FIRST_DAY),
                new RowKey.Count(content, Indexes.LAST_DAY),
                Integer.MAX_VALUE);
    Future<Rows> others = node.store().get(space, List.of(allTime, ofToday)).map(Rows::new);
    return Future.all(days, others)
        .onSuccess(
            both -> {
              Set<Row.Count> rows = new LinkedHashSet<>(days.result());
              rows.add(others.result().count(allTime));
              rows.add(others.result().count(ofToday));
              for (Row.Count stored : rows) {
                Row.Count row = adjustments.applyTo(stored, upTo);
                each.accept(row);
                adjustments.add(row.key(), Counts.ZERO.minus(row.counts()));
                adjustments.addBaseline(row.key(), Counts.ZERO.minus(row.baseline()));
              }
              adjustments.setTags(content, List.of());
            });
  }
}
