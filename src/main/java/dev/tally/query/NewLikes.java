package dev.tally.query;

import dev.tally.counter.SpaceCounter;
import dev.tally.model.Place;
import dev.tally.store.Row;
import dev.tally.store.Timeline;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The likes that still stand, in the order in which they arrived. */
public final class NewLikes {
  /**
   * @param arrival the least that has not been read
   * @param seen the state of the store that it was read from
   */
  public record Cursor(long arrival, Timeline.Point seen) implements FeedScan.Cursor {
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
    return FeedScan.run(
            counter,
            cursor,
            Cursor.START,
            (from, upTo) ->
                counter
                    .indexes()
                    .listed(
                        counter.space().storedName(),
                        from.arrival(),
                        Place.firstArrival(upTo + 1),
                        limit))
        .map(
            scan -> {
              List<Row.Liked> rows = scan.rows();
              long next =
                  rows.isEmpty()
                      ? scan.from().arrival()
                      : rows.get(rows.size() - 1).place().arrival() + 1;
              return new Page(eachOnce(rows), new Cursor(next, scan.seen()), scan.restarted());
            });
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
