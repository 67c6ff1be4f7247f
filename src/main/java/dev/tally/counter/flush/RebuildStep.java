package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import dev.tally.counter.node.Limits;
import dev.tally.counter.node.Node;
import dev.tally.model.Counts;
import dev.tally.model.Job;
import dev.tally.model.Moment;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.model.Trending;
import dev.tally.store.Hours;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.store.Traits;
import io.vertx.core.Future;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One flush's share of a rebuild. A flush works out scores and the totals of tags for any row that
 * it looks at, so for those this only finds the rows. Heat it estimates from the last three days.
 */
final class RebuildStep {

  private static final int READ_PER_FLUSH = 50_000;

  private static final int DAYS_OF_HEAT = 3;

  private final Node node;
  private final Space space;
  private final Traits traits;
  private final RowChanges changes;
  private final Job.Rebuild job;
  private final long now;
  private final int rowsPerRead;
  private final int firstDay;
  private RowKey.@Nullable Count after;
  private int read;
  private boolean ended;

  RebuildStep(Node node, Space space, Traits traits, RowChanges changes, Job.Rebuild job) {
    this.node = node;
    this.space = space;
    this.traits = traits;
    this.changes = changes;
    this.job = job;
    now = changes.recentRules().now();
    firstDay = space.dayOf(now) - DAYS_OF_HEAT + 1;
    after = job.after();
    rowsPerRead = node.limits().countsPerPage(space);
  }

  /** Gives what is left of the job. */
  Future<Optional<Job>> run() {
    return Sequence.repeat(
            () ->
                node.indexes()
                    .all(
                        space.storedName(),
                        job.inDays() ? Indexes.Table.DAYS : Indexes.Table.CONTENTS,
                        after,
                        rowsPerRead)
                    .compose(page -> mend(page.stream().map(Row.Count.class::cast).toList())))
        .map(
            done ->
                ended && !job.inDays()
                    ? Optional.empty()
                    : Optional.of(
                        new Job.Rebuild(
                            job.parts(), job.inDays() && !ended, ended ? null : after)));
  }

  /** Gives whether to read on. */
  private Future<Boolean> mend(List<Row.Count> page) {
    read += page.size();
    ended = page.size() < rowsPerRead;
    after = ended ? null : page.get(page.size() - 1).key();
    page.stream().filter(this::isStale).forEach(row -> changes.corrections().touch(row.key()));
    Future<?> heated =
        !job.inDays() && job.parts().contains(Job.Rebuild.Part.TRENDING)
            ? reheat(page)
            : succeededFuture();
    return heated.map(
        done ->
            !ended
                && read < READ_PER_FLUSH
                && changes.corrections().size()
                    < node.limits().perPage(4 * Limits.ROW_BYTES, READ_PER_FLUSH));
  }

  private boolean isStale(Row.Count row) {
    return (job.parts().contains(Job.Rebuild.Part.TAGS) && !row.description().tags().isEmpty())
        || (job.parts().contains(Job.Rebuild.Part.SCORES)
            && (!row.recent().hours().equals(Hours.NONE)
                || Stream.concat(Stream.of(row), row.latestRow().stream())
                    .anyMatch(this::lacksScores)));
  }

  private boolean lacksScores(Row.Count row) {
    return !traits.choices().withScores(row.counts()).equals(row.counts());
  }

  private Future<?> reheat(List<Row.Count> page) {
    List<Row.Count> contents =
        page.stream().filter(row -> !row.key().subject().equals(Subject.SPACE)).toList();
    List<String> active =
        contents.stream()
            .filter(row -> row.latest() == null || row.latest().day() >= firstDay)
            .map(row -> row.key().id())
            .toList();
    return node.indexes()
        .daysOf(space.storedName(), active, firstDay, space.dayOf(now))
        .onSuccess(
            days -> {
              Rows stored = new Rows(contents).with(days);
              for (Row.Count row : contents) {
                long heat = traits.trending().heat(Trending.COLD, quarters(row, stored), now);
                if (heat != row.recent().heat()) {
                  changes
                      .corrections()
                      .replaceRecent(
                          row.key().subject(), new Row.Recent(row.recent().hours(), heat));
                }
              }
            });
  }

  /** Its hours, and in the middle of each day what they leave of that day. */
  private Map<Integer, Counts> quarters(Row.Count total, Rows stored) {
    NavigableMap<Integer, Counts> hours = total.recent().hours().byHour();
    Map<Integer, Counts> quarters = new HashMap<>();
    hours.forEach((hour, counts) -> quarters.put(middle(hour, hour + 4), counts));
    for (int day = firstDay; day < firstDay + DAYS_OF_HEAT; day++) {
      Row.Count row = stored.count(RowKey.Count.day(total.key().subject(), day));
      if (!row.isEmpty()) {
        Counts rest =
            hours.subMap(startOf(day), startOf(day + 1)).values().stream()
                .reduce(row.counts().minus(row.baseline()), Counts::minus);
        quarters.merge(middle(startOf(day), startOf(day + 1)), rest, Counts::plus);
      }
    }
    return quarters;
  }

  /** Of the part that has passed. */
  private int middle(int first, int end) {
    return (first + Math.min(end - 1, Moment.quarterOf(now))) / 2;
  }

  private int startOf(int day) {
    return Moment.quarterOf(
        LocalDate.ofEpochDay(day).atStartOfDay(space.timezone()).toInstant().toEpochMilli());
  }
}
