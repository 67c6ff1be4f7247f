package dev.tally.query;

import dev.tally.counter.SpaceCounter;
import dev.tally.model.Counts;
import dev.tally.model.RowKey;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The counts of a content, or of the space, day by day. */
public final class Days {
  private Days() {}

  /** One for each epoch day, both ends included; zeros where nothing happened. */
  public static Future<List<Counts>> of(SpaceCounter counter, String content, int from, int to) {
    int days = to - from + 1;
    return counter
        .bounded(
            () ->
                counter
                    .indexes()
                    .days(
                        counter.space().name(),
                        new RowKey.Count(content, from),
                        new RowKey.Count(content, to),
                        days))
        .map(
            rows -> {
              List<Counts> counts = new ArrayList<>(Collections.nCopies(days, Counts.ZERO));
              rows.forEach(row -> counts.set(row.key().day() - from, row.counts()));
              return counts;
            });
  }
}
