package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import dev.tally.counter.Content;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Indexes.Rank;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds contents by a part of their id or title. It looks at the most viewed first, and then has
 * the store go through all of them, in slices so short that no write waits for one.
 */
public final class TextSearch {
  private static final int MOST_VIEWED = 500;
  private static final int IDS_PER_SLICE = 20_000;
  private static final long MAX_MILLIS = 1300;

  /**
   * @param partial whether time ran out before the last content
   */
  public record Found(List<Content> contents, boolean partial) {}

  private final SpaceCounter counter;
  private final String text;
  private final int limit;
  private final long deadline;
  private final Map<String, Row.Count> found = new HashMap<>();
  private String after = "";
  private boolean ended;

  public TextSearch(SpaceCounter counter, String text, int limit) {
    this.counter = counter;
    this.text = text;
    this.limit = limit;
    deadline = counter.now() + MAX_MILLIS;
  }

  public Future<Found> run() {
    Pattern pattern =
        Pattern.compile(text, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    return counter
        .stored()
        .bounded(() -> counter.indexes().top(space(), Measure.VIEWS, Period.ALL_TIME, MOST_VIEWED))
        .compose(
            ranks ->
                counter
                    .stored()
                    .totals(ranks.stream().map(rank -> Subject.content(rank.id())).toList()))
        .compose(
            totals -> {
              keep(
                  totals.stream()
                      .filter(
                          row ->
                              pattern.matcher(row.key().id()).find()
                                  || pattern.matcher(row.description().title()).find())
                      .toList());
              ended = found.size() == limit;
              return Sequence.repeat(
                  () -> ended || counter.now() > deadline ? succeededFuture(false) : nextSlice());
            })
        .map(done -> new Found(best().stream().map(row -> Content.of(row, null)).toList(), !ended));
  }

  private Future<Boolean> nextSlice() {
    return counter
        .stored()
        .bounded(() -> counter.indexes().idAhead(space(), after, IDS_PER_SLICE))
        .compose(
            ahead -> {
              String last = ahead.orElse(new Indexes.Prefix("").end());
              return counter
                  .stored()
                  .bounded(() -> counter.indexes().matching(space(), text, after, last, limit))
                  .map(
                      rows -> {
                        keep(rows);
                        after = last;
                        ended = ahead.isEmpty();
                        return true;
                      });
            });
  }

  private void keep(List<Row.Count> rows) {
    rows.forEach(row -> found.put(row.key().id(), row));
    found
        .keySet()
        .retainAll(best().stream().map(row -> row.key().id()).collect(Collectors.toSet()));
  }

  private List<Row.Count> best() {
    return found.values().stream()
        .sorted(
            Comparator.comparing(row -> new Rank(row.key().id(), row.counts().views()), Rank.ORDER))
        .limit(limit)
        .toList();
  }

  private String space() {
    return counter.space().storedName();
  }
}
