package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.SpaceCounter;
import dev.tally.model.Place;
import dev.tally.store.Row;
import dev.tally.store.Timeline;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The likes that still stand, in the order in which they arrived. As with {@link Changes}, a scan
 * never passes the last finished flush, and begins again if the store has gone back.
 */
public final class NewLikes {
  /**
   * @param arrival the least that has not been read
   * @param seen the state of the store that it was read from
   */
  public record Cursor(long arrival, Timeline.Point seen) {
    public static final Cursor START = new Cursor(0, Timeline.Point.ORIGIN);

    /** For a reader that wants what is flushed after this. */
    public static Cursor after(Timeline.Point flushed) {
      return new Cursor(Place.firstArrival(flushed.window() + 1), flushed);
    }
  }

  /**
   * @param restarted whether the cursor was from a past that the store does not have
   */
  public record Page(List<Row.Liked> likes, Cursor next, boolean restarted) {}

  private NewLikes() {}

  public static Future<Page> after(SpaceCounter counter, Cursor cursor, int limit) {
    return counter
        .catchUp()
        .compose(current -> counter.stored().bounded(() -> page(counter, cursor, limit, false)));
  }

  private static Future<Page> page(
      SpaceCounter counter, Cursor cursor, int limit, boolean restarted) {
    return counter
        .indexes()
        .listed(
            counter.space().storedName(),
            cursor.arrival(),
            Place.firstArrival(counter.flushedUpTo() + 1),
            limit)
        .compose(
            rows ->
                counter
                    .head()
                    .compose(
                        head -> {
                          if (!head.hasPassed(cursor.seen())) {
                            return page(counter, Cursor.START, limit, true);
                          }
                          long next =
                              rows.isEmpty()
                                  ? cursor.arrival()
                                  : rows.get(rows.size() - 1).place().arrival() + 1;
                          return succeededFuture(
                              new Page(
                                  eachOnce(rows),
                                  new Cursor(next, head.latest().point()),
                                  restarted));
                        }));
  }

  /** A like that a flush is moving has two rows for a moment. */
  private static List<Row.Liked> eachOnce(List<Row.Liked> rows) {
    Map<Place, Row.Liked> byPlace = new LinkedHashMap<>();
    rows.forEach(
        row ->
            byPlace.merge(
                row.place(), row, (one, other) -> one.upTo() > other.upTo() ? one : other));
    return List.copyOf(byPlace.values());
  }
}
