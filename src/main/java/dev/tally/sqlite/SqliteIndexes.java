package dev.tally.sqlite;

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
import org.jspecify.annotations.Nullable;

/**
 * Ordered reads in SQLite. A unary plus keeps the planner from choosing an index by that column.
 */
final class SqliteIndexes implements Indexes {
  private static final Database.Mapper<Rank> RANK =
      row -> new Rank(row.getString(1), row.getLong(2));

  /** Where a measure's numbers lie. Statements give the space as ?1 and the measure as ?2. */
  private record Source(String table, String column, String index, String filter) {
    static Source of(Measure measure, Period period) {
      if (measure.hasColumn()) {
        String table = period.match(() -> "contents", day -> "days");
        return new Source(
            table,
            measure.label(),
            table + "_by_" + measure.label(),
            "space = ?1 AND " + measure.label() + " <> 0");
      }
      return new Source("kinds", "count", "kinds_by_count", "space = ?1 AND kind = ?2");
    }
  }

  private final Database scans;
  private final Database sums;

  SqliteIndexes(Database scans, Database sums) {
    this.scans = scans;
    this.sums = sums;
  }

  @Override
  public Future<List<Rank>> top(String space, Measure measure, Period period, int limit) {
    Source source = Source.of(measure, period);
    String sql =
        "SELECT id, %2$s FROM %1$s INDEXED BY %3$s WHERE %4$s AND day = ?3 AND %2$s > 0 AND id <> '' ORDER BY %2$s DESC, id LIMIT ?4";
    return scan(
        sql.formatted(source.table(), source.column(), source.index(), source.filter()),
        RANK,
        space,
        measure.label(),
        RowColumns.day(period),
        limit);
  }

  @Override
  public Future<List<Rank>> sum(
      String space, Measure measure, Span span, Selection selection, int limit) {
    Source source = Source.of(measure, span.from());
    int from = RowColumns.day(span.from());
    int to = RowColumns.day(span.to());
    String sql =
        "SELECT id, sum(%s) AS total FROM %s WHERE %s AND %s GROUP BY id HAVING total > 0 ORDER BY total DESC, id LIMIT ?5";
    return selection.match(
        prefix -> {
          String table =
              source.table() + (prefix.text().isEmpty() ? " INDEXED BY " + source.index() : "");
          String where =
              (prefix.text().isEmpty() ? "" : "+")
                  + "day BETWEEN ?3 AND ?4 AND id >= ?6 AND id < ?7 AND id <> ''";
          String query = sql.formatted(source.column(), table, source.filter(), where);
          Object[] values = {space, measure.label(), from, to, limit, prefix.text(), prefix.end()};
          return sums.run(
              () ->
                  sums.within(
                      Duration.ofSeconds(MAX_SUM_SECONDS), () -> sums.list(query, RANK, values)));
        },
        among -> {
          String where = "+day BETWEEN ?3 AND ?4 AND id IN (SELECT value FROM json_each(?6))";
          return scan(
              sql.formatted(source.column(), source.table(), source.filter(), where),
              RANK,
              space,
              measure.label(),
              from,
              to,
              limit,
              new JsonArray(among.ids()).encode());
        });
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
            .formatted(RowColumns.name(table), above, key);
    Object[] values =
        after == null ? new Object[] {space} : RowColumns.keyValues(space, List.of(after), 1);
    return scan(sql, row -> RowColumns.read(table, row), ObjectArrays.concat(values, limit));
  }

  private <T> Future<List<T>> scan(String sql, Database.Mapper<T> mapper, Object... values) {
    return scans.run(() -> scans.list(sql, mapper, values));
  }
}
