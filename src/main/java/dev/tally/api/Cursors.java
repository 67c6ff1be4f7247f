package dev.tally.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.model.Place;
import dev.tally.model.Problem;
import dev.tally.query.Changes;
import java.util.Base64;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Positions in a list, as text that is safe in a URL and means nothing to the caller. */
final class Cursors {
  private static final Problem INVALID =
      Problem.invalid("cursor must be the next of an earlier page of this list");

  private Cursors() {}

  static @Nullable String write(@Nullable Place place) {
    return place == null ? null : encode('l', place.since(), Long.toString(place.arrival()));
  }

  static String write(Changes.Cursor cursor) {
    return encode('c', cursor.window(), cursor.content());
  }

  static Place place(Fields fields) {
    return decode(
        fields, 'l', Place.TOP, (since, arrival) -> new Place(since, Long.parseLong(arrival)));
  }

  static Changes.Cursor change(Fields fields) {
    return decode(fields, 'c', Changes.Cursor.START, Changes.Cursor::new);
  }

  private static String encode(char list, long number, String rest) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString((list + Long.toString(number) + ':' + rest).getBytes(UTF_8));
  }

  private static <T> T decode(
      Fields fields, char list, T start, BiFunction<Long, String, T> position) {
    String cursor = fields.filledText("cursor");
    if (cursor == null) {
      return start;
    }

    try {
      String text = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
      int colon = text.indexOf(':');
      if (colon < 1 || text.charAt(0) != list) {
        throw INVALID;
      }
      return position.apply(Long.parseLong(text.substring(1, colon)), text.substring(colon + 1));
    } catch (IllegalArgumentException e) {
      throw INVALID;
    }
  }
}
