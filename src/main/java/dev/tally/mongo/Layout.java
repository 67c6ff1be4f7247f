package dev.tally.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import java.net.URLDecoder;
import java.time.LocalDate;
import java.util.Base64;
import java.util.HexFormat;
import org.bson.Document;

/**
 * Where rows lie in their collections: {@code {_id, row: {upTo, …}}}. With {@code upTo} first,
 * {@code $max} on the whole row is the guard, and an update by {@code _id} alone costs MongoDB half
 * as much as one with a second condition. Each {@code _id} begins with the space.
 */
final class Layout {
  /** Below every character of an id, so that a content's days lie together and in order. */
  static final char BEFORE_DAY = '\1';

  static final String ROW = "row";

  /** The part of a total that holds its latest day. */
  static final String LATEST = "latest";

  private static final Escaper NAME = new PercentEscaper("-_", false);
  private static final HexFormat HEX = HexFormat.of();

  private Layout() {}

  static Document doc(String name, Object value) {
    return new Document(name, value);
  }

  /** A filter, sort, projection or index key, with its fields moved inside the row. */
  static Document inRow(Document fields) {
    Document moved = new Document();
    fields.forEach(
        (name, value) ->
            moved.put(name.equals("_id") || name.startsWith("$") ? name : ROW + '.' + name, value));
    return moved;
  }

  static String id(String space, RowKey key) {
    return key.shelf(space)
        + ':'
        + key.match(
            count -> count.period().match(count::id, day -> count.id() + BEFORE_DAY + date(day)),
            pair -> Base64.getUrlEncoder().withoutPadding().encodeToString(pair.bytes()),
            RowKey.Import::name);
  }

  static String date(int day) {
    return LocalDate.ofEpochDay(day).toString();
  }

  static String date(Period period) {
    return period.match(() -> "", Layout::date);
  }

  /** By its digits, which is several times as fast as a parser. */
  static int day(String date) {
    return (int)
        LocalDate.of(
                Integer.parseInt(date, 0, 4, 10),
                Integer.parseInt(date, 5, 7, 10),
                Integer.parseInt(date, 8, 10, 10))
            .toEpochDay();
  }

  /** One text that sorts as the place does, so that a page is one range of an index. */
  static String place(Place place) {
    return HEX.toHexDigits(place.since()) + HEX.toHexDigits(place.arrival());
  }

  static Place place(String text) {
    return new Place(
        HexFormat.fromHexDigitsToLong(text, 0, 16), HexFormat.fromHexDigitsToLong(text, 16, 32));
  }

  /** The path of a measure's number. */
  static String path(Measure measure) {
    return measure.indexedField().orElseGet(() -> "kinds." + field(measure));
  }

  /** Escaped, so that it can only be a name. */
  static String field(Measure measure) {
    return '_' + NAME.escape(measure.label());
  }

  static Measure measure(String field) {
    return Measure.labelled(URLDecoder.decode(field.substring(1), UTF_8));
  }
}
