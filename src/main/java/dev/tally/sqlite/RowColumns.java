package dev.tally.sqlite;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Like;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Hours;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How rows lie in their tables. Every reader expects {@code SELECT *}. */
final class RowColumns {
  /** What the column {@code day} holds in a total. */
  private static final int ALL_TIME = Integer.MIN_VALUE;

  private RowColumns() {}

  static int day(Period period) {
    return period.match(() -> ALL_TIME, day -> day);
  }

  static String name(Indexes.Side side) {
    return side.name().toLowerCase(Locale.ROOT);
  }

  /** The key's columns after the space. */
  static List<String> key(Indexes.Table table) {
    return switch (table) {
      case CONTENTS, DAYS, TAGS -> List.of("id", "day");
      case LIKES, IMPORTS -> List.of("id");
    };
  }

  static String parameters(int count) {
    return String.join(", ", Collections.nCopies(count, "?"));
  }

  private static String tuples(int count, int width) {
    return String.join(", ", Collections.nCopies(count, "(" + parameters(width) + ")"));
  }

  /** Takes {@link #keyValues}. The cross join makes the keys the outer loop. */
  static String select(Indexes.Table table, int keys) {
    List<String> key = key(table);
    return "WITH asked (space) AS (VALUES (?)), wanted (%s) AS (VALUES %s) SELECT found.* FROM asked CROSS JOIN wanted CROSS JOIN %s AS found USING (space, %1$s)"
        .formatted(String.join(", ", key), tuples(keys, key.size()), table.storedName());
  }

  /** The space, then the keys, which are of one table, then nulls up to this many keys. */
  static Object[] keyValues(String space, List<? extends RowKey> keys, int slots) {
    Object[] values = new Object[1 + slots * key(Indexes.Table.of(keys.get(0))).size()];
    int at = 0;
    values[at++] = keys.get(0).shelf(space);
    for (RowKey key : keys) {
      values[at++] = key.match(RowKey.Count::id, RowKey.Pair::bytes, RowKey.Import::name);
      if (key instanceof RowKey.Count count) {
        values[at++] = day(count.period());
      }
    }
    return values;
  }

  /** Takes the {@link #values} of this many rows, and leaves a row that is there alone. */
  static String insert(Indexes.Table table, int rows) {
    return "INSERT OR IGNORE INTO %s (space, %s, %s) VALUES %s"
        .formatted(
            table.storedName(),
            String.join(", ", key(table)),
            String.join(", ", others(table)),
            tuples(rows, 1 + key(table).size() + others(table).size()));
  }

  /**
   * Takes {@link #values}. An upsert, or an update that may abort, would make SQLite copy every
   * page that a statement changes in a table with triggers, which more than doubles its cost.
   */
  static String update(Indexes.Table table) {
    int keys = 1 + key(table).size();
    return "UPDATE OR FAIL %s SET (%s) = (%s) WHERE (space, %s) = (%s) AND up_to < ?%s"
        .formatted(
            table.storedName(),
            String.join(", ", others(table)),
            numbered(keys + 1, keys + others(table).size()),
            String.join(", ", key(table)),
            numbered(1, keys),
            keys + others(table).size());
  }

  private static String numbered(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(i -> "?" + i)
        .collect(Collectors.joining(", "));
  }

  /** The columns after the key. */
  private static List<String> others(Indexes.Table table) {
    return switch (table) {
      case CONTENTS, TAGS ->
          List.of(
              "views",
              "visitors",
              "likes",
              "kinds",
              "baseline",
              "tags",
              "latest_day",
              "latest_views",
              "latest_visitors",
              "latest_likes",
              "latest_kinds",
              "latest_baseline",
              "title",
              "hidden",
              "hours",
              "heat",
              "up_to");
      case DAYS -> List.of("views", "visitors", "likes", "kinds", "baseline", "up_to");
      case LIKES ->
          List.of(
              "content", "user", "kind", "since", "arrival", "day", "listed", "wished_at", "up_to");
      case IMPORTS -> List.of("lines", "digest", "up_to");
    };
  }

  /** Of rows of one table. The last fills any slots that are left, where an insert ignores it. */
  static @Nullable Object[] values(String space, List<Row> rows, int slots) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int slot = 0; slot < slots; slot++) {
      values.addAll(Arrays.asList(values(space, rows.get(Math.min(slot, rows.size() - 1)))));
    }
    return values.toArray();
  }

  static @Nullable Object[] values(String space, Row row) {
    return row.accept(
        new Row.Visitor<@Nullable Object[]>() {
          @Override
          public @Nullable Object[] count(Row.Count count) {
            List<@Nullable Object> values = new ArrayList<>(24);
            Collections.addAll(
                values, count.key().shelf(space), count.key().id(), day(count.key().period()));
            add(count.counts(), count.baseline(), values);
            if (count.key().isTotal()) {
              Row.LatestDay latest = count.latest();
              Description description = count.description();
              values.add(
                  description.tags().isEmpty() ? null : new JsonArray(description.tags()).encode());
              values.add(latest == null ? null : latest.day());
              add(
                  latest == null ? Counts.ZERO : latest.counts(),
                  latest == null ? Counts.ZERO : latest.baseline(),
                  values);
              values.add(Strings.emptyToNull(description.title()));
              values.add(description.hidden() ? 1 : null);
              values.add(
                  count.recent().hours().equals(Hours.NONE)
                      ? null
                      : count.recent().hours().packed());
              values.add(count.recent().heat());
            }
            values.add(row.upTo());
            return values.toArray();
          }

          @Override
          public @Nullable Object[] liked(Row.Liked like) {
            return new @Nullable Object[] {
              space,
              like.key().bytes(),
              like.content(),
              like.user(),
              like.kind(),
              like.place().since(),
              like.place().arrival(),
              like.held().day().isPresent() ? like.held().day().getAsInt() : null,
              like.held().listed() ? 1 : null,
              like.wishedAt(),
              row.upTo()
            };
          }

          @Override
          public @Nullable Object[] unliked(Row.Unliked remains) {
            return new @Nullable Object[] {
              space,
              remains.key().bytes(),
              null,
              null,
              null,
              null,
              null,
              null,
              null,
              remains.wishedAt(),
              row.upTo()
            };
          }

          @Override
          public @Nullable Object[] progress(Row.Import progress) {
            return new Object[] {
              space, progress.key().name(), progress.lines(), progress.digest(), row.upTo()
            };
          }
        });
  }

  private static void add(Counts counts, Counts baseline, List<@Nullable Object> values) {
    Collections.addAll(values, counts.views(), counts.visitors(), counts.likes());
    values.add(json(new Counts(0, 0, 0, counts.others())));
    values.add(json(baseline));
  }

  static Row read(Indexes.Table table, ResultSet row) throws SQLException {
    return switch (table) {
      case CONTENTS, DAYS -> count(row, Subject::stored);
      case TAGS -> count(row, Subject.Tag::new);
      case LIKES ->
          row.getObject(3) != null
              ? liked(row)
              : new Row.Unliked(RowKey.Pair.of(row.getBytes(2)), row.getLong(8), row.getLong(9));
      case IMPORTS ->
          new Row.Import(
              new RowKey.Import(row.getString(2)),
              row.getLong(3),
              row.getString(4),
              row.getLong(5));
    };
  }

  static Row.Count count(ResultSet row) throws SQLException {
    return count(row, Subject::stored);
  }

  private static Row.Count count(ResultSet row, Function<String, Subject> ofId)
      throws SQLException {
    Subject subject = ofId.apply(row.getString(2));
    int day = row.getInt(3);
    if (day != ALL_TIME) {
      return new Row.Count(
          RowKey.Count.day(subject, day),
          counts(row, 4),
          counts(row.getString(8)),
          row.getLong(10));
    }
    String tags = row.getString(9);
    return new Row.Count(
        RowKey.Count.total(subject),
        counts(row, 4),
        counts(row.getString(8)),
        Description.of(
            tags == null
                ? List.of()
                : new JsonArray(tags).stream().map(String.class::cast).toList(),
            Strings.nullToEmpty(row.getString(17)),
            row.getBoolean(18)),
        row.getObject(11) instanceof Integer latest
            ? new Row.LatestDay(latest, counts(row, 12), counts(row.getString(16)))
            : null,
        new Row.Recent(Hours.unpack(row.getBytes(19)), row.getLong(20)),
        row.getLong(10));
  }

  private static Counts counts(ResultSet row, int first) throws SQLException {
    return new Counts(
        row.getLong(first),
        row.getLong(first + 1),
        row.getLong(first + 2),
        counts(row.getString(first + 3)).others());
  }

  static Row.Liked liked(ResultSet row) throws SQLException {
    return new Row.Liked(
        RowKey.Pair.of(row.getBytes(2)),
        row.getString(3),
        row.getString(4),
        new Like.Held(
            row.getString(5),
            new Place(row.getLong(6), row.getLong(7)),
            row.getObject(11) instanceof Integer day ? OptionalInt.of(day) : OptionalInt.empty(),
            row.getBoolean(12)),
        row.getLong(8),
        row.getLong(9));
  }

  private static @Nullable String json(Counts counts) {
    return counts.isZero()
        ? null
        : new JsonObject(Collections.<String, Object>unmodifiableMap(counts.byLabel())).encode();
  }

  private static Counts counts(@Nullable String json) {
    return json == null
        ? Counts.ZERO
        : Counts.labelled(
            Maps.transformValues(
                new JsonObject(json).getMap(), count -> ((Number) count).longValue()));
  }
}
