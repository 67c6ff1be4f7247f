package dev.tally.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the operations answer. These records are the JSON: a null component is left out. */
public sealed interface Answer {
  /** No body. */
  record Done() implements Answer {}

  record Liked(boolean liked, boolean changed, long likes) implements Answer {}

  /**
   * @param reason cooldown, bot or duplicate, unless it counted
   * @param views null while the store is away
   */
  record Viewed(boolean counted, @Nullable String reason, @Nullable Long views) implements Answer {}

  /**
   * @param liked only if a user was named
   * @param kinds only in a space with kinds other than like
   * @param stale true while the journal is away
   */
  record Content(
      String id,
      long likes,
      long views,
      long visitors,
      @Nullable Boolean liked,
      @Nullable Map<String, Kind> kinds,
      @Nullable List<String> tags,
      @Nullable Boolean stale)
      implements Answer {}

  record Kind(long count, @Nullable Boolean liked) {}

  record Contents(List<Content> items, @Nullable Boolean stale) implements Answer {}

  /**
   * @param applied for an import's batch: false if it had been sent before
   */
  record Results(@Nullable Boolean applied, List<Result> results) implements Answer {}

  /**
   * A view has {@code counted}, a like or an unlike {@code changed}, an invalid one {@code error}.
   */
  record Result(
      @Nullable Boolean counted,
      @Nullable String reason,
      @Nullable Boolean changed,
      @Nullable String error) {}

  record Likers(
      List<Liker> items,
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next,
      @Nullable Boolean stale)
      implements Answer {}

  record Liker(String user, String at) {}

  record Likes(
      List<LikedContent> items,
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next,
      @Nullable Boolean stale)
      implements Answer {}

  record LikedContent(String id, String at) {}

  record Top(List<Ranked> items) implements Answer {}

  record Ranked(String id, long count) {}

  record Days(List<Day> days) implements Answer {}

  /** Likes and kinds are the day's net change. */
  record Day(
      String date, long views, long visitors, long likes, @Nullable Map<String, Kind> kinds) {}

  record Totals(
      long views,
      long visitors,
      long likes,
      @Nullable Map<String, Kind> kinds,
      @Nullable Boolean stale)
      implements Answer {}

  /**
   * @param restarted true if the feed has begun again, on which a follower zeroes what it holds
   */
  record Changes(List<Content> items, String next, @Nullable Boolean restarted) implements Answer {}

  record Spaces(List<Rules> items) implements Answer {}

  record Rules(
      String name,
      String cooldown,
      String timezone,
      List<String> kinds,
      String ids,
      @Nullable List<String> params,
      List<String> origins) {}

  record Progress(long lines, String digest) implements Answer {}
}
