package dev.tally.browser;

import dev.tally.api.Answer;
import dev.tally.api.Json;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Who reads an answer, and so which of its fields are written. */
enum Audience {
  /** Has a key, and sees every field. */
  OWNER,
  PUBLIC;

  /** All that anyone may see. A field that an answer gains is private until it is listed here. */
  private static final Function<Object, byte[]> PUBLIC_JSON =
      Json.writerOf(
          Map.of(
              Answer.Content.class,
                  Set.of("id", "likes", "views", "visitors", "liked", "kinds", "stale"),
              Answer.Kind.class, Set.of("count", "liked"),
              Answer.Totals.class, Set.of("views", "visitors", "likes", "kinds", "stale"),
              Answer.Viewed.class, Set.of("counted", "reason", "views"),
              Answer.Liked.class, Set.of("liked", "changed", "likes"),
              Answer.Top.class, Set.of("items"),
              Answer.Ranked.class, Set.of("id", "count"),
              PublicRoutes.PageCounts.class, Set.of("items", "totals", "stale"),
              PublicRoutes.Token.class, Set.of("token")));

  byte[] json(Object answer) {
    return switch (this) {
      case OWNER -> Json.write(answer);
      case PUBLIC -> PUBLIC_JSON.apply(answer);
    };
  }
}
