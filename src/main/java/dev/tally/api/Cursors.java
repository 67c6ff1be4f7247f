package dev.tally.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import dev.tally.model.Place;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.query.Changes;
import dev.tally.query.NewLikes;
import dev.tally.query.UserLikes;
import dev.tally.store.Timeline;
import java.util.Base64;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Positions in a list, as text that is safe in a URL and means nothing to the caller. */
final class Cursors {
  private static final Problem INVALID =
      Problem.invalid("cursor must be the next of an earlier page of this list");
  private static final Problem FOREIGN = Problem.invalid("cursor is from another space");

  private static final Pattern PLACE = Pattern.compile("l(-?\\d+):(-?\\d+)");
  private static final Pattern CHANGE =
      Pattern.compile("(?s)e([^:]+):(-?\\d+):(\\d+):(-?\\d+):(.*)");

  /** As format 1 wrote it, with no space and no era. */
  private static final Pattern FIRST_ERA_CHANGE = Pattern.compile("(?s)c(-?\\d+):(.*)");

  private static final Pattern NEW_LIKE = Pattern.compile("n([^:]+):(-?\\d+):(\\d+):(\\d+)");
  private static final Pattern IN_SPACE = Pattern.compile("(?s)u([^:]+):(-?\\d+):(-?\\d+):(.*)");

  /** Among a user's likes in all spaces. */
  record InSpace(String space, UserLikes.Position position) {}

  private Cursors() {}

  static @Nullable String write(@Nullable InSpace at) {
    return at == null
        ? null
        : encode(
            "u"
                + Joiner.on(':')
                    .join(
                        at.space(),
                        at.position().below().since(),
                        at.position().below().arrival(),
                        at.position().kind()));
  }

  static InSpace inSpace(Fields fields) {
    return decode(
        fields,
        new InSpace("", UserLikes.Position.START),
        text -> {
          MatchResult parts = match(IN_SPACE, text);
          return new InSpace(
              parts.group(1),
              new UserLikes.Position(
                  parts.group(4), new Place(number(parts, 2), number(parts, 3))));
        });
  }

  static String write(Space space, NewLikes.Cursor cursor) {
    return encode(
        "n"
            + Joiner.on(':')
                .join(space.name(), cursor.seen().era(), cursor.seen().window(), cursor.arrival()));
  }

  static NewLikes.Cursor newLikes(Space space, Fields fields) {
    return decode(
        fields,
        NewLikes.Cursor.START,
        text -> {
          MatchResult parts = match(NEW_LIKE, text);
          return new NewLikes.Cursor(number(parts, 4), seen(space, parts));
        });
  }

  private static Timeline.Point seen(Space space, MatchResult parts) {
    if (!parts.group(1).equals(space.name())) {
      throw FOREIGN;
    }
    return new Timeline.Point(number(parts, 2), number(parts, 3));
  }

  static @Nullable String write(@Nullable Place place) {
    return place == null ? null : encode("l" + place.since() + ':' + place.arrival());
  }

  static String write(Space space, Changes.Cursor cursor) {
    Timeline.Point seen = cursor.seen();
    return encode(
        "e"
            + Joiner.on(':')
                .join(space.name(), seen.era(), seen.window(), cursor.window(), cursor.content()));
  }

  static Place place(Fields fields) {
    return decode(
        fields,
        Place.TOP,
        text -> {
          MatchResult parts = match(PLACE, text);
          return new Place(number(parts, 1), number(parts, 2));
        });
  }

  static Changes.Cursor change(Space space, Fields fields) {
    return decode(
        fields,
        Changes.Cursor.START,
        text -> {
          Matcher old = FIRST_ERA_CHANGE.matcher(text);
          if (old.matches()) {
            return new Changes.Cursor(
                number(old, 1),
                old.group(2),
                new Timeline.Point(Timeline.FIRST_ERA, number(old, 1)));
          }
          MatchResult parts = match(CHANGE, text);
          return new Changes.Cursor(number(parts, 4), parts.group(5), seen(space, parts));
        });
  }

  private static String encode(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }

  private static <T> T decode(Fields fields, T start, Function<String, T> position) {
    String cursor = fields.filledText("cursor");
    try {
      return cursor == null
          ? start
          : position.apply(new String(Base64.getUrlDecoder().decode(cursor), UTF_8));
    } catch (IllegalArgumentException e) {
      throw INVALID;
    }
  }

  private static MatchResult match(Pattern pattern, String text) {
    Matcher parts = pattern.matcher(text);
    if (!parts.matches()) {
      throw INVALID;
    }
    return parts;
  }

  private static long number(MatchResult parts, int group) {
    return Long.parseLong(parts.group(group));
  }
}
