package dev.tally.query;

import dev.tally.counter.SpaceCounter;
import dev.tally.model.Counts;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Rows;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.List;

/** Sums the days of a tag's contents. */
final class TagDays {
  private final SpaceCounter counter;
  private final int from;
  private final int to;
  private final Counts[] sums;

  TagDays(SpaceCounter counter, int from, int to) {
    this.counter = counter;
    this.from = from;
    this.to = to;
    sums = new Counts[to - from + 1];
    Arrays.fill(sums, Counts.ZERO);
  }

  Future<List<Counts>> sum(String tag) {
    String space = counter.space().storedName();
    return Members.each(
            counter,
            (after, limit) ->
                counter.stored().bounded(() -> counter.indexes().tagged(space, tag, after, limit)),
            ids ->
                counter
                    .stored()
                    .totals(ids.stream().map(Subject::content).toList())
                    .compose(
                        totals ->
                            counter
                                .stored()
                                .withDays(
                                    totals,
                                    Indexes.Span.days(from, to),
                                    (some, rows) -> add(rows))))
        .map(done -> List.of(sums));
  }

  private void add(Rows rows) {
    rows.days()
        .forEach(
            key -> {
              int day = key.period().match(() -> from - 1, each -> each);
              if (day >= from && day <= to) {
                sums[day - from] = sums[day - from].plus(rows.count(key).counts().counted());
              }
            });
  }
}
