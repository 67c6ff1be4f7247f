package dev.tally.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.tally.config.Site;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the operations answer. These records are the JSON: a null component is left out. */
public sealed interface Answer {
  /** No body. */
  record Done() implements Answer {}

  /**
   * @param replaced the kind of the same choice that this like withdrew
   */
  record Liked(boolean liked, boolean changed, long likes, @Nullable String replaced)
      implements Answer {}

  record Added(long count) implements Answer {}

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
      @Nullable Map<String, Votes> choices,
      @Nullable Map<String, Long> counters,
      @Nullable List<String> tags,
      @Nullable String title,
      @Nullable Boolean hidden,
      @Nullable List<Liker> recent,
      @Nullable Boolean stale)
      implements Answer {}

  /**
   * @param score the sum of the weights
   * @param chosen only if a user was named; empty, and null in JSON, if they hold none of its kinds
   */
  record Votes(
      long count,
      long score,
      @JsonSerialize(using = EmptyAsNull.Writer.class)
          @JsonDeserialize(using = EmptyAsNull.Reader.class)
          @Nullable String chosen) {}

  /**
   * @param partial true if it gave up before the last content
   */
  record Found(List<Content> items, @Nullable Boolean partial) implements Answer {}

  record Kind(long count, @Nullable Boolean liked) {}

  record Contents(List<Content> items, @Nullable Boolean stale) implements Answer {}

  /**
   * @param applied for an import's batch: false if it had been sent before
   */
  record Results(@Nullable Boolean applied, List<Result> results) implements Answer {}

  /**
   * A view or an addition has {@code counted}, a like or an unlike {@code changed}, an invalid one
   * {@code error}.
   */
  record Result(
      @Nullable Boolean counted,
      @Nullable String reason,
      @Nullable Boolean changed,
      @Nullable String replaced,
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

  record Ranked(String id, long count, @Nullable String title) {}

  record Hottest(List<Hot> items) implements Answer {}

  record Hot(String id, double score, @Nullable String title) {}

  record Tags(List<RankedTag> items) implements Answer {}

  record RankedTag(String tag, long count) {}

  record LastHours(List<Hour> hours) implements Answer {}

  /** Likes, kinds and counters are the hour's net change. */
  record Hour(
      String hour,
      long views,
      long likes,
      @Nullable Map<String, Kind> kinds,
      @Nullable Map<String, Votes> choices,
      @Nullable Map<String, Long> counters) {}

  /**
   * @param restarted true if the feed has begun again, since the store has gone back
   */
  record Feed(List<NewLike> items, String next, @Nullable Boolean restarted) implements Answer {}

  record NewLike(String id, String user, String kind, String at) {}

  /** A page before the last may be short or empty. Over HTTP, all pages come as one stream. */
  record OfUser(
      List<GivenLike> items, @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next)
      implements Answer {}

  record GivenLike(String space, String id, String kind, String at) {}

  record Days(List<Day> days) implements Answer {}

  /** Likes, kinds and counters are the day's net change. */
  record Day(
      String date,
      long views,
      long visitors,
      long likes,
      @Nullable Map<String, Kind> kinds,
      @Nullable Map<String, Votes> choices,
      @Nullable Map<String, Long> counters) {}

  /**
   * @param contents how many have the tag, if one was named
   */
  record Totals(
      long views,
      long visitors,
      long likes,
      @Nullable Map<String, Kind> kinds,
      @Nullable Map<String, Votes> choices,
      @Nullable Map<String, Long> counters,
      @Nullable Long contents,
      @Nullable Boolean stale)
      implements Answer {}

  /**
   * @param restarted true if the feed has begun again, on which a follower zeroes what it holds
   */
  record Changes(List<Content> items, String next, @Nullable Boolean restarted) implements Answer {}

  record Spaces(List<Rules> items) implements Answer {}

  record Trend(String halfLife, Map<String, Double> weights) {}

  /**
   * In the shape of the settings.
   *
   * @param kinds those that are in no choice
   * @param trending unless it is the default, as with what follows the origins
   * @param declared true if the settings file has it, so that no request can change it
   * @param activeWebhooks how many; no answer shows a secret, and a webhook's URL may be one
   */
  record Rules(
      String name,
      String cooldown,
      String timezone,
      List<String> kinds,
      @Nullable Map<String, Map<String, Integer>> choices,
      @Nullable List<String> counters,
      @Nullable Trend trending,
      String ids,
      @Nullable List<String> params,
      List<String> origins,
      @Nullable Boolean anonymousLikes,
      @Nullable Boolean badgeCounts,
      @Nullable Boolean publicRankings,
      Site.@Nullable Limits limits,
      @Nullable Boolean declared,
      @Nullable Boolean hasJwtSecret,
      @Nullable Integer activeWebhooks,
      @Nullable Integer pausedWebhooks)
      implements Answer {}

  record Progress(long lines, String digest) implements Answer {}
}
