package dev.tally.query;

import dev.tally.counter.Content;
import dev.tally.counter.Counter;
import dev.tally.model.Ids;
import dev.tally.model.Row;
import io.vertx.core.Future;
import java.util.List;

/**
 * Contents in the order of the flush that last wrote them. A scan never passes the last finished
 * flush, and a row only ever moves forward, so a reader that keeps its cursor misses nothing.
 */
public final class Changes {
  public record Cursor(long window, String content) {
    public static final Cursor START = new Cursor(-1, Ids.SPACE);
  }

  public record Page(List<Content> contents, Cursor next) {}

  private Changes() {}

  public static Future<Page> after(Counter counter, Cursor cursor, int limit) {
    // The space's own row is in the index too, once.
    return counter
        .catchUp()
        .compose(
            current ->
                counter.bounded(
                    () ->
                        counter
                            .indexes()
                            .changed(
                                counter.space().name(),
                                cursor.window(),
                                cursor.content(),
                                counter.flushedUpTo(),
                                limit + 1)))
        .map(
            found -> {
              List<Row.Count> rows =
                  found.stream()
                      .filter(row -> !row.key().content().equals(Ids.SPACE))
                      .limit(limit)
                      .toList();
              if (rows.isEmpty()) {
                return new Page(List.of(), cursor);
              }
              Row.Count last = rows.get(rows.size() - 1);
              return new Page(
                  rows.stream().map(row -> Content.of(row, null)).toList(),
                  new Cursor(last.upTo(), last.key().content()));
            });
  }
}
