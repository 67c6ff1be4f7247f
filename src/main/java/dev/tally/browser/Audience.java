package dev.tally.browser;

import com.google.common.collect.ImmutableMap;
import dev.tally.api.Answer;
import dev.tally.api.Json;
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
          ImmutableMap.<Class<?>, Set<String>>builder()
              .put(
                  Answer.Content.class,
                  Set.of(
                      "id",
                      "likes",
                      "views",
                      "visitors",
                      "liked",
                      "kinds",
                      "choices",
                      "counters",
                      "stale"))
              .put(Answer.Votes.class, Set.of("count", "score", "chosen"))
              .put(Answer.Kind.class, Set.of("count", "liked"))
              .put(
                  Answer.Totals.class,
                  Set.of("views", "visitors", "likes", "kinds", "choices", "counters", "stale"))
              .put(Answer.Viewed.class, Set.of("counted", "reason", "views"))
              .put(Answer.Liked.class, Set.of("liked", "changed", "likes", "replaced"))
              .put(Answer.Top.class, Set.of("items"))
              .put(Answer.Ranked.class, Set.of("id", "count", "title"))
              .put(Answer.Hottest.class, Set.of("items"))
              .put(Answer.Hot.class, Set.of("id", "score", "title"))
              .put(PublicRoutes.PageCounts.class, Set.of("items", "totals", "weights", "stale"))
              .put(PublicRoutes.Token.class, Set.of("token"))
              .buildOrThrow());

  byte[] json(Object answer) {
    return switch (this) {
      case OWNER -> Json.write(answer);
      case PUBLIC -> PUBLIC_JSON.apply(answer);
    };
  }
}
