package dev.tally.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.tally.model.Counts;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.URLDecoder;
import java.time.LocalDate;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * How rows lie in their collections: {@code {_id, row: {upTo, …}}}. With {@code upTo} first, {@code
 * $max} on the whole row is the guard, and an update by {@code _id} alone costs MongoDB half as
 * much as one with a second condition.
 *
 * <p>Each {@code _id} begins with the space. Zeros and empty lists are left out, which keeps them
 * out of the partial indexes.
 */
final class Documents {
  /** Below every character of an id, so that a content's days lie together and in order. */
  static final char BEFORE_DAY = '\1';

  static final String ROW = "row";

  private static final Escaper KIND = new PercentEscaper("-_", false);
  private static final HexFormat HEX = HexFormat.of();

  private Documents() {}

  static JsonObject doc(String name, Object value) {
    return new JsonObject().put(name, value);
  }

  /** A filter, sort, projection or index key, with its fields moved inside the row. */
  static JsonObject inRow(JsonObject fields) {
    JsonObject moved = new JsonObject();
    for (Map.Entry<String, Object> field : fields) {
      String name = field.getKey();
      moved.put(
          name.equals("_id") || name.startsWith("$") ? name : ROW + '.' + name, field.getValue());
    }
    return moved;
  }

  static String collection(Indexes.Table table) {
    return table.name().toLowerCase(Locale.ROOT);
  }

  static String id(String space, RowKey key) {
    return space
        + ':'
        + key.match(
            count -> count.period().match(count::id, day -> count.id() + BEFORE_DAY + date(day)),
            pair -> Base64.getUrlEncoder().withoutPadding().encodeToString(pair.bytes()),
            RowKey.Import::name);
  }

  static String date(int day) {
    return LocalDate.ofEpochDay(day).toString();
  }

  /** One text that sorts as the place does, so that a page is one range of an index. */
  static String place(Place place) {
    return HEX.toHexDigits(place.since()) + HEX.toHexDigits(place.arrival());
  }

  /** The path of a measure's number. A kind's name is escaped, so that it can only be a name. */
  static String path(Measure measure) {
    return measure.hasColumn() ? measure.label() : "kinds." + kindField(measure);
  }

  static String date(Period period) {
    return period.match(() -> "", Documents::date);
  }

  private static String kindField(Measure measure) {
    return '_' + KIND.escape(measure.label());
  }

  static JsonObject write(String space, Row row) {
    JsonObject document = doc("upTo", row.upTo());
    row.accept(
        new Row.Visitor<JsonObject>() {
          @Override
          public JsonObject count(Row.Count count) {
            document.put("space", space).put("id", count.key().id());
            if (!count.key().isTotal()) {
              document.put("day", date(count.key().period()));
            }
            write(count.counts(), document);
            if (!count.counts().others().isEmpty()) {
              document.put("hasKinds", true);
            }
            if (!count.baseline().isZero()) {
              document.put("baseline", write(count.baseline(), new JsonObject()));
            }
            return count.tags().isEmpty()
                ? document
                : document.put("tags", new JsonArray(count.tags()));
          }

          @Override
          public JsonObject liked(Row.Liked like) {
            document
                .put("space", space)
                .put("content", like.content())
                .put("user", like.user())
                .put("kind", like.kind());
            like.day().ifPresent(day -> document.put("day", day));
            return document.put("place", place(like.place())).put("wishedAt", like.wishedAt());
          }

          @Override
          public JsonObject unliked(Row.Unliked remains) {
            return document.put("wishedAt", remains.wishedAt());
          }

          @Override
          public JsonObject progress(Row.Import progress) {
            return document.put("lines", progress.lines()).put("digest", progress.digest());
          }
        });
    return doc("_id", id(space, row.key())).put(ROW, document);
  }

  private static JsonObject write(Counts counts, JsonObject document) {
    for (Measure measure : Measure.COLUMNS) {
      if (counts.get(measure) != 0) {
        document.put(measure.label(), counts.get(measure));
      }
    }
    if (!counts.others().isEmpty()) {
      JsonObject kinds = new JsonObject();
      counts.others().forEach((kind, count) -> kinds.put(kindField(kind), count));
      document.put("kinds", kinds);
    }
    return document;
  }

  static Row read(Indexes.Table table, JsonObject stored) {
    JsonObject document = stored.getJsonObject(ROW);
    long upTo = document.getLong("upTo");
    return switch (table) {
      case CONTENTS, DAYS -> count(stored);
      case LIKES ->
          document.containsKey("place")
              ? liked(stored)
              : new Row.Unliked(pair(stored), document.getLong("wishedAt"), upTo);
      case IMPORTS ->
          new Row.Import(
              new RowKey.Import(afterSpace(stored)),
              document.getLong("lines"),
              document.getString("digest"),
              upTo);
    };
  }

  static Row.Count count(JsonObject stored) {
    JsonObject document = stored.getJsonObject(ROW);
    String date = document.getString("day");
    JsonObject baseline = document.getJsonObject("baseline");
    JsonArray tags = document.getJsonArray("tags");
    return new Row.Count(
        new RowKey.Count(
            Subject.stored(document.getString("id")),
            date == null ? Period.ALL_TIME : Period.day((int) LocalDate.parse(date).toEpochDay())),
        counts(document),
        baseline == null ? Counts.ZERO : counts(baseline),
        tags == null ? List.of() : tags.stream().map(String.class::cast).toList(),
        document.getLong("upTo"));
  }

  static Counts counts(JsonObject document) {
    JsonObject kinds = document.getJsonObject("kinds");
    return new Counts(
        document.getLong(Measure.VIEWS.label(), 0L),
        document.getLong(Measure.VISITORS.label(), 0L),
        document.getLong(Measure.LIKES.label(), 0L),
        kinds == null
            ? Map.of()
            : kinds.fieldNames().stream()
                .collect(
                    Collectors.toUnmodifiableMap(
                        field -> Measure.labelled(URLDecoder.decode(field.substring(1), UTF_8)),
                        kinds::getLong)));
  }

  static Row.Liked liked(JsonObject stored) {
    JsonObject document = stored.getJsonObject(ROW);
    String place = document.getString("place");
    Integer day = document.getInteger("day");
    return new Row.Liked(
        pair(stored),
        document.getString("content"),
        document.getString("user"),
        document.getString("kind"),
        new Place(
            HexFormat.fromHexDigitsToLong(place, 0, 16),
            HexFormat.fromHexDigitsToLong(place, 16, 32)),
        day == null ? OptionalInt.empty() : OptionalInt.of(day),
        document.getLong("wishedAt"),
        document.getLong("upTo"));
  }

  private static RowKey.Pair pair(JsonObject document) {
    return RowKey.Pair.of(Base64.getUrlDecoder().decode(afterSpace(document)));
  }

  private static String afterSpace(JsonObject document) {
    String id = document.getString("_id");
    return id.substring(id.indexOf(':') + 1);
  }
}
