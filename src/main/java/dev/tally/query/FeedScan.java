package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.SpaceCounter;
import dev.tally.store.Timeline;
import io.vertx.core.Future;
import java.util.List;

/**
 * One scan of a list that a reader follows with a cursor. It never passes the last finished flush.
 * If the store has gone back, rows have too, and it begins again.
 *
 * @param upTo the last window that it could reach
 * @param seen the state of the store that the rows were read from
 * @param restarted whether the cursor was from a past that the store does not have
 */
record FeedScan<C extends FeedScan.Cursor, R>(
    C from, long upTo, List<R> rows, Timeline.Point seen, boolean restarted) {
  interface Cursor {
    Timeline.Point seen();
  }

  interface Source<C, R> {
    Future<List<R>> after(C cursor, long upTo);
  }

  static <C extends Cursor, R> Future<FeedScan<C, R>> run(
      SpaceCounter counter, C cursor, C start, Source<C, R> source) {
    return counter
        .catchUp()
        .compose(
            current -> counter.stored().bounded(() -> run(counter, cursor, start, source, false)));
  }

  /** The head is read last, so that it covers every flush that has moved a row out of the scan. */
  private static <C extends Cursor, R> Future<FeedScan<C, R>> run(
      SpaceCounter counter, C from, C start, Source<C, R> source, boolean restarted) {
    long upTo = counter.flushedUpTo();
    return source
        .after(from, upTo)
        .compose(
            rows ->
                counter
                    .head()
                    .compose(
                        head ->
                            head.hasPassed(from.seen())
                                ? succeededFuture(
                                    new FeedScan<>(
                                        from, upTo, rows, head.latest().point(), restarted))
                                : run(counter, start, start, source, true)));
  }
}
