package dev.tally.query;

import dev.tally.counter.Content;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import dev.tally.store.Timeline;
import io.vertx.core.Future;
import java.util.List;

/**
 * Contents in the order of the flush that last wrote them. A row only ever moves forward, so a
 * reader that keeps its cursor misses nothing.
 */
public final class Changes {
  /**
   * @param seen the state of the store that the reader's counts depend on
   */
  public record Cursor(long window, String content, Timeline.Point seen)
      implements FeedScan.Cursor {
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
    return FeedScan.run(
            counter, cursor, Cursor.START, (from, upTo) -> rows(counter, from, upTo, limit))
        .map(
            scan ->
                new Page(
                    scan.rows().stream().map(row -> Content.of(row, null)).toList(),
                    next(scan.from(), scan.rows(), scan.seen()),
                    scan.upTo(),
                    scan.restarted()));
  }

  private static Future<List<Row.Count>> rows(
      SpaceCounter counter, Cursor cursor, long upTo, int limit) {
    // The space's own row is in the index too, once.
    return counter
        .indexes()
        .changed(counter.space().storedName(), cursor.window(), cursor.content(), upTo, limit + 1)
        .map(
            found ->
                found.stream()
                    .filter(row -> !row.key().subject().equals(Subject.SPACE))
                    .limit(limit)
                    .toList());
  }

  private static Cursor next(Cursor cursor, List<Row.Count> rows, Timeline.Point seen) {
    if (rows.isEmpty()) {
      return new Cursor(cursor.window(), cursor.content(), seen);
    }
    Row.Count last = rows.get(rows.size() - 1);
    return new Cursor(last.upTo(), last.key().id(), seen);
  }
}
