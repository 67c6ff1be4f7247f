package dev.tally.sqlite;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import io.vertx.core.json.JsonArray;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ordered reads in SQLite. A unary plus keeps the planner from choosing an index by that column.
 */
final class SqliteIndexes implements Indexes {
  private static final Database.Mapper<Rank> RANK =
      row -> new Rank(row.getString(1), row.getLong(2));

  /**
   * Where some of a measure's numbers lie. Statements give the space as ?1, the measure as ?2, and
   * the first and last day as ?3 and ?4.
   */
  private record Source(String table, String index, String day, String count, String filter) {
    /** A day that a flush is moving out of its total has two rows for a moment. */
    private static final String NOT_MOVED =
        " AND NOT EXISTS (SELECT 1 FROM days WHERE (days.space, days.id, days.day) = (found.space, found.id, found.%s))";

    static List<Source> of(Measure measure, Period period) {
      String column = measure.indexedField().orElse("");
      String table = period.match(() -> "contents", day -> "days");
      Source own =
          !column.isEmpty()
              ? new Source(table, table + "_by_" + column, "day", column, column + " <> 0")
              : new Source("kinds", "kinds_by_count", "day", "count", "kind = ?2");
      Source latest =
          !column.isEmpty()
              ? new Source(
                  "contents",
                  "contents_by_latest_" + column,
                  "latest_day",
                  "latest_" + column,
                  "latest_" + column + " <> 0" + NOT_MOVED.formatted("latest_day"))
              : new Source(
                  "latest_kinds",
                  "latest_kinds_by_count",
                  "day",
                  "count",
                  "kind = ?2" + NOT_MOVED.formatted("day"));
      return period.match(() -> List.of(own), day -> List.of(own, latest));
    }

    /**
     * @param ids a condition on them, or null to go by the index of the counts
     */
    String select(@Nullable String ids) {
      return "SELECT id, %s AS n FROM %s AS found %s WHERE space = ?1 AND %s AND id <> '' AND %s%s"
          .formatted(
              count,
              table,
              ids == null ? "INDEXED BY " + index : "",
              filter,
              ids == null ? "" : ids + " AND +",
              day);
    }
  }

  /** Lower-case letters that share their capital with another: final sigma, dotless i and micro. */
  private static final String FURTHER_CASES = "ςıµ";

  private final Database scans;
  private final Database sums;

  SqliteIndexes(Database scans, Database sums) {
    this.scans = scans;
    this.sums = sums;
  }

  @Override
  public Future<List<Rank>> top(String space, Measure measure, Period period, int limit) {
    String sql =
        union(measure, period, source -> source.select(null) + " = ?3 AND n > 0")
            + " ORDER BY n DESC, id LIMIT ?4";
    return scan(sql, RANK, space, measure.label(), RowColumns.day(period), limit);
  }

  @Override
  public Future<List<Rank>> sum(
      String space, Measure measure, Span span, Prefix prefix, int limit) {
    String ids = prefix.text().isEmpty() ? null : "id >= ?6 AND id < ?7";
    String sql =
        "SELECT id, sum(n) AS total FROM (%s) GROUP BY id HAVING total > 0 ORDER BY total DESC, id LIMIT ?5"
            .formatted(
                union(measure, span.from(), source -> source.select(ids) + " BETWEEN ?3 AND ?4"));
    List<Object> values =
        Lists.newArrayList(
            space, measure.label(), RowColumns.day(span.from()), RowColumns.day(span.to()), limit);
    values.addAll(ids == null ? List.of() : List.of(prefix.text(), prefix.end()));
    return sums.run(
        () ->
            sums.within(
                Duration.ofSeconds(MAX_SUM_SECONDS), () -> sums.list(sql, RANK, values.toArray())));
  }

  @Override
  public Future<List<String>> prefixed(String shelf, Prefix prefix, String after, int limit) {
    return scan(
        "SELECT id FROM contents WHERE space = ?1 AND id >= max(?2, ?4) AND id < ?3 AND id <> ?4 ORDER BY id LIMIT ?5",
        row -> row.getString(1),
        shelf,
        prefix.text(),
        prefix.end(),
        after,
        limit);
  }

  @Override
  public Future<Optional<String>> idAhead(String space, String after, int places) {
    return scan(
            "SELECT id FROM contents WHERE space = ? AND id > ? ORDER BY id LIMIT 1 OFFSET ?",
            row -> row.getString(1),
            space,
            after,
            places - 1)
        .map(ids -> ids.stream().findAny());
  }

  @Override
  public Future<List<Row.Count>> matching(
      String space, String text, String after, String last, int limit) {
    String sql =
        "SELECT * FROM contents WHERE space = ?1 AND id > ?2 AND id <= ?3 AND (id GLOB ?4 OR title GLOB ?4)"
            + " AND (+views <> 0 OR visitors <> 0 OR +likes <> 0 OR coalesce(kinds, tags, title, hidden) IS NOT NULL) ORDER BY +views DESC, id LIMIT ?5";
    return scan(sql, RowColumns::count, space, after, last, inAnyCase(text), limit);
  }

  /** LIKE knows the case of ASCII letters only. */
  private static String inAnyCase(String text) {
    return text.codePoints()
        .mapToObj(
            point -> {
              int upper = Character.toUpperCase(point);
              int[] cases =
                  IntStream.concat(
                          IntStream.of(
                              point,
                              upper,
                              Character.toLowerCase(point),
                              Character.toLowerCase(upper)),
                          FURTHER_CASES
                              .codePoints()
                              .filter(each -> Character.toUpperCase(each) == upper))
                      .distinct()
                      .toArray();
              String all = new String(cases, 0, cases.length);
              return cases.length > 1 || "*?[".contains(all) ? "[" + all + "]" : all;
            })
        .collect(Collectors.joining("", "*", "*"));
  }

  @Override
  public Future<List<Row.Count>> daysOf(String space, List<String> contents, int from, int to) {
    String sql =
        "SELECT days.* FROM json_each(?) AS wanted CROSS JOIN days WHERE days.space = ? AND days.id = wanted.value AND days.day BETWEEN ? AND ?";
    return contents.isEmpty()
        ? succeededFuture(List.of())
        : scan(sql, RowColumns::count, new JsonArray(contents).encode(), space, from, to);
  }

  @Override
  public Future<List<Row.Liked>> listed(
      String space, long fromArrival, long belowArrival, int limit) {
    String sql =
        "SELECT * FROM likes INDEXED BY likes_by_arrival WHERE space = ? AND listed IS NOT NULL AND arrival >= ? AND arrival < ? ORDER BY arrival LIMIT ?";
    return scan(sql, RowColumns::liked, space, fromArrival, belowArrival, limit);
  }

  private static String union(Measure measure, Period period, Function<Source, String> select) {
    return Source.of(measure, period).stream()
        .map(select)
        .collect(Collectors.joining(" UNION ALL "));
  }

  @Override
  public Future<List<String>> tagged(String space, String tag, String after, int limit) {
    return scan(
        "SELECT id FROM tags WHERE space = ? AND tag = ? AND id > ? ORDER BY id LIMIT ?",
        row -> row.getString(1),
        space,
        tag,
        after,
        limit);
  }

  @Override
  public Future<List<Row.Count>> changed(
      String space, long afterWindow, String afterId, long upTo, int limit) {
    String sql =
        "SELECT * FROM contents INDEXED BY contents_by_change WHERE space = ? AND (up_to, id) > (?, ?) AND up_to <= ? ORDER BY up_to, id LIMIT ?";
    return scan(sql, RowColumns::count, space, afterWindow, afterId, upTo, limit);
  }

  @Override
  public Future<List<Row.Count>> days(String space, RowKey.Count from, RowKey.Count to, int limit) {
    String sql =
        "SELECT * FROM days WHERE space = ? AND (id, day) >= (?, ?) AND (id, day) <= (?, ?) ORDER BY id, day LIMIT ?";
    return scan(
        sql,
        RowColumns::count,
        space,
        from.id(),
        RowColumns.day(from.period()),
        to.id(),
        RowColumns.day(to.period()),
        limit);
  }

  @Override
  public Future<List<Row.Liked>> likes(
      String space, Side side, String subject, String kind, Place below, int limit) {
    String sql =
        likesOf(side)
            + " AND list.kind = ? AND (list.since, list.arrival) < (?, ?) ORDER BY list.since DESC, list.arrival DESC LIMIT ?";
    return scan(
        sql, RowColumns::liked, space, subject, kind, below.since(), below.arrival(), limit);
  }

  @Override
  public Future<List<Row.Liked>> anyLikes(String space, Side side, String subject, int limit) {
    return scan(likesOf(side) + " LIMIT ?", RowColumns::liked, space, subject, limit);
  }

  private static String likesOf(Side side) {
    return "SELECT likes.* FROM likes_by_%s AS list CROSS JOIN likes USING (number) WHERE subject = ? || ':' || ?"
        .formatted(RowColumns.name(side));
  }

  @Override
  public Future<List<Likers>> likers(String space, String first, String last) {
    String sql =
        """
        SELECT substr(subject, length(?1) + 2), kind, count(*) FROM likes_by_content
        WHERE subject BETWEEN ?1 || ':' || ?2 AND ?1 || ':' || ?3 GROUP BY subject, kind""";
    return sums.run(
        () ->
            sums.list(
                sql,
                row -> new Likers(row.getString(1), row.getString(2), row.getLong(3)),
                space,
                first,
                last));
  }

  @Override
  public Future<List<Row>> all(String space, Table table, @Nullable RowKey after, int limit) {
    String key = String.join(", ", RowColumns.key(table));
    String above =
        after == null
            ? ""
            : "AND (%s) > (%s)".formatted(key, RowColumns.parameters(RowColumns.key(table).size()));
    String sql =
        "SELECT * FROM %s WHERE space = ? %s ORDER BY %s LIMIT ?"
            .formatted(table.storedName(), above, key);
    Object[] values =
        after == null
            ? new Object[] {table.shelf(space)}
            : RowColumns.keyValues(space, List.of(after), 1);
    return scan(sql, row -> RowColumns.read(table, row), ObjectArrays.concat(values, limit));
  }

  private <T> Future<List<T>> scan(String sql, Database.Mapper<T> mapper, Object... values) {
    return scans.run(() -> scans.list(sql, mapper, values));
  }
}
