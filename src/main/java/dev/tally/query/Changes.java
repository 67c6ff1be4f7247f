package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.Content;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import dev.tally.store.Timeline;
import io.vertx.core.Future;
import java.util.List;

/**
 * Contents in the order of the flush that last wrote them. A scan never passes the last finished
 * flush, and a row only ever moves forward, so a reader that keeps its cursor misses nothing. If
 * the store has gone back, rows have too, and the reader begins again.
 */
public final class Changes {
  /**
   * @param seen the state of the store that the reader's counts depend on
   */
  public record Cursor(long window, String content, Timeline.Point seen) {
    public static final Cursor START = after(-2);

    /** For a reader that wants what is flushed after this window. */
    public static Cursor after(long window) {
      return new Cursor(window + 1, "", Timeline.Point.ORIGIN);
    }
  }

  /**
   * @param upTo the last window that the scan could reach
   * @param restarted whether the cursor was from a past that the store does not have
   */
  public record Page(List<Content> contents, Cursor next, long upTo, boolean restarted) {}

  private Changes() {}

  public static Future<Page> after(SpaceCounter counter, Cursor cursor, int limit) {
    return counter
        .catchUp()
        .compose(current -> counter.stored().bounded(() -> page(counter, cursor, limit, false)));
  }

  /** The head is read last, so that it covers every flush that has moved a row out of the scan. */
  private static Future<Page> page(
      SpaceCounter counter, Cursor cursor, int limit, boolean restarted) {
    long upTo = counter.flushedUpTo();
    // The space's own row is in the index too, once.
    return counter
        .indexes()
        .changed(counter.space().storedName(), cursor.window(), cursor.content(), upTo, limit + 1)
        .map(
            found ->
                found.stream()
                    .filter(row -> !row.key().subject().equals(Subject.SPACE))
                    .limit(limit)
                    .toList())
        .compose(
            rows ->
                counter
                    .head()
                    .compose(
                        head ->
                            head.hasPassed(cursor.seen())
                                ? succeededFuture(
                                    new Page(
                                        rows.stream().map(row -> Content.of(row, null)).toList(),
                                        next(cursor, rows, head.latest().point()),
                                        upTo,
                                        restarted))
                                : page(counter, Cursor.START, limit, true)));
  }

  private static Cursor next(Cursor cursor, List<Row.Count> rows, Timeline.Point seen) {
    if (rows.isEmpty()) {
      return new Cursor(cursor.window(), cursor.content(), seen);
    }
    Row.Count last = rows.get(rows.size() - 1);
    return new Cursor(last.upTo(), last.key().id(), seen);
  }
}
