package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds trending, hours, tags, rankings and the feed to an {@link EventLog}. */
class FindingPropertyTest extends BothModes {
  private static final int CONTENTS = 260;
  private static final List<String> TAGS = List.of("author:lee", "author:kim", "board");
  private static final List<String> MEASURES = List.of("views", "likes", "vote", "shares");

  private final EventLog log = new EventLog();
  private Random random;
  private ZoneId zone;

  /** Each starts some hours before a midnight; the first two then change their clocks. */
  @ParameterizedTest
  @CsvSource({
    "America/New_York, 2027-03-13T20:10:00Z",
    "Australia/Lord_Howe, 2027-04-03T04:40:00Z",
    "Asia/Kolkata, 2027-01-05T09:20:00Z"
  })
  void everyAnswerIsThatOfThePlainList(ZoneId in, Instant start) {
    zone = in;
    random = new Random(in.getId().hashCode());
    tally
        .config()
        .put("timezone", in.getId())
        .put(
            "spaces",
            json("{'default':{'choices':{'vote':{'up':1,'down':-1}},'counters':['shares']}}"));
    tally.restart();
    tally.clock().advance(Duration.between(now(), start));
    for (int round = 0; round < 7; round++) {
      tally.events("default", Stream.generate(this::event).limit(900).toList());
      correct();
      tally.events("default", Stream.generate(this::event).limit(30).toList());
      tally.flush();
      tally.clock().advance(Duration.ofMinutes(random.nextInt(600)));
      checkRankings();
      checkTrending();
      checkHours();
      checkTags();
      checkFeed(tally);
    }
    assertThat(tally.get("/v1/check").getInteger("mismatches")).isZero();

    String backup = tally.send("GET", "/v1/export", null).body();
    try (TestTally restored =
        TestTally.start(
            mode,
            JsonObject.of("timezone", in.getId(), "spaces", tally.config().getValue("spaces"))
                .encode())) {
      restored.clock().advance(Duration.between(restored.clock().instant(), now()));
      restored.ok("POST", "/v1/restore", backup);
      for (String path :
          List.of(
              "/v1/trending",
              "/v1/hours",
              "/v1/tags?by=vote",
              "/v1/top?period=24h",
              "/v1/search?q=C1")) {
        assertThat(restored.get(path)).as(path).isEqualTo(tally.get(path));
      }
      checkFeed(restored);
    }
  }

  private JsonObject event() {
    String content = content();
    boolean dated = random.nextInt(4) == 0;
    Instant at = dated ? now().minusSeconds(random.nextInt(4 * 86_400)) : now();
    JsonObject event = JsonObject.of("content", content, "at", dated ? at.toString() : null);
    int type = random.nextInt(20);
    if (type < 9) {
      log.count(content, "views", 1, at);
      return event.put("type", "view");
    } else if (type < 11) {
      int by = random.nextInt(-3, 6);
      log.count(content, "shares", by, at);
      return event.put("type", "add").put("counter", "shares").put("by", by);
    } else if (type == 11) {
      List<String> tags = TAGS.stream().filter(tag -> random.nextBoolean()).toList();
      boolean hidden = random.nextInt(6) == 0;
      log.tags.put(content, tags);
      log.hidden.remove(content);
      log.hidden.addAll(hidden ? List.of(content) : List.of());
      return JsonObject.of("type", "describe", "content", content, "tags", tags, "hidden", hidden);
    }
    String user = user();
    String kind = pick(List.copyOf(EventLog.KINDS.keySet()));
    log.wish(content, user, kind, type < 18, at, dated);
    return event.put("type", type < 18 ? "like" : "unlike").put("user", user).put("kind", kind);
  }

  private void correct() {
    String user = user();
    String into = user();
    call("POST", "/v1/users/" + user + "/merge", "{'into':'" + into + "'}");
    log.move(
        slot -> slot.user().equals(user) && !user.equals(into),
        slot -> new EventLog.Slot(slot.content(), into, slot.isVote()),
        now());
    String erased = user();
    tally.ok("DELETE", "/v1/users/" + erased);
    log.move(slot -> slot.user().equals(erased), null, now());
    int merged = random.nextInt(5);
    call("POST", "/v1/contents/c" + merged + "/merge", "{'into':'c" + (merged + 1) + "'}");
    log.merge("c" + merged, "c" + (merged + 1), now());
  }

  private void checkRankings() {
    Map<String, Instant> starts =
        ImmutableMap.of(
            "all", Instant.EPOCH, "today", midnight(0), "7d", midnight(6), "24h", hours().get(24));
    starts.forEach(
        (period, from) -> {
          for (String by : MEASURES) {
            String tag = pick(List.of("", "", "board"));
            String prefix = pick(List.of("", "", "c1"));
            Map<String, Long> sums =
                log.sums(
                    by,
                    entry ->
                        !entry.at().isBefore(from)
                            && !log.hidden.contains(entry.content())
                            && entry.content().startsWith(prefix)
                            && (tag.isEmpty() || log.hasTag(entry.content(), tag)));
            int limit = pick(List.of(3, 50, 1000));
            String path =
                "/v1/top?by=%s&period=%s&tag=%s&prefix=%s&limit=%s"
                    .formatted(by, period, tag, prefix, limit);
            assertThat(items(path)).as(path).isEqualTo(ranked("id", sums, limit));
          }
        });
  }

  private static List<JsonObject> ranked(String name, Map<String, Long> sums, int limit) {
    return sums.entrySet().stream()
        .filter(sum -> sum.getValue() > 0)
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(limit)
        .map(sum -> JsonObject.of(name, sum.getKey(), "count", sum.getValue()))
        .toList();
  }

  private void checkTrending() {
    Map<String, Double> expected = new HashMap<>();
    for (EventLog.Entry entry : log.entries) {
      double halfLives = Duration.between(entry.weighedAt(), now()).toSeconds() / 21_600.0;
      expected.merge(
          entry.content(),
          Map.of("views", 1, "likes", 10).getOrDefault(entry.measure(), 0)
              * entry.change()
              * Math.pow(2, -halfLives),
          Double::sum);
    }
    expected.keySet().removeAll(log.hidden);
    List<JsonObject> items = items("/v1/trending?limit=1000");
    assertThat(items)
        .map(item -> item.getDouble("score"))
        .isSortedAccordingTo(Comparator.reverseOrder());
    Map<String, Double> scores =
        items.stream()
            .collect(
                Collectors.toMap(item -> item.getString("id"), item -> item.getDouble("score")));
    assertThat(expected.keySet()).containsAll(scores.keySet());
    // A quarter of an hour is 3% of a score.
    expected.forEach(
        (id, score) ->
            assertThat(scores.getOrDefault(id, 0.0))
                .as(id)
                .isCloseTo(score, within(1e-4 + 0.03 * Math.abs(score))));
  }

  private void checkHours() {
    String content = content();
    List<Instant> starts = hours();
    List<JsonObject> ofSpace = TestTally.objects(tally.get("/v1/hours"), "hours");
    List<JsonObject> ofContent =
        TestTally.objects(tally.get("/v1/contents/" + content + "/hours"), "hours");
    assertThat(ofSpace)
        .map(hour -> OffsetDateTime.parse(hour.getString("hour")))
        .isEqualTo(Lists.transform(starts, start -> start.atZone(zone).toOffsetDateTime()));
    for (int i = 0; i < starts.size(); i++) {
      Range<Instant> hour =
          i + 1 < starts.size()
              ? Range.closedOpen(starts.get(i), starts.get(i + 1))
              : Range.atLeast(starts.get(i));
      for (String measure : List.of("views", "likes")) {
        Map<String, Long> sums = log.sums(measure, entry -> hour.contains(entry.at()));
        assertThat(ofContent.get(i).getLong(measure))
            .as("%s of %s in %s", measure, content, hour)
            .isEqualTo(sums.getOrDefault(content, 0L));
        assertThat(ofSpace.get(i).getLong(measure))
            .as("%s in %s", measure, hour)
            .isEqualTo(sums.values().stream().mapToLong(each -> each).sum());
      }
    }
  }

  private void checkTags() {
    Map<String, Long> likes =
        Maps.toMap(TAGS, tag -> log.sum("likes", entry -> log.hasTag(entry.content(), tag)));
    assertThat(items("/v1/tags?by=likes&prefix=author:"))
        .isEqualTo(ranked("tag", Maps.filterKeys(likes, tag -> tag.startsWith("author:")), 50));
    String tag = pick(TAGS);
    JsonObject totals = tally.get("/v1/totals?tag=" + tag);
    assertThat(totals.getLong("contents"))
        .isEqualTo(log.tags.values().stream().filter(tags -> tags.contains(tag)).count());
    assertThat(totals.getJsonObject("counters").getLong("shares"))
        .isEqualTo(log.sum("shares", entry -> log.hasTag(entry.content(), tag)));
    for (JsonObject day :
        TestTally.objects(
            tally.get("/v1/days?tag=" + tag + "&from=" + today().minusDays(4)), "days")) {
      assertThat(day.getLong("likes"))
          .isEqualTo(
              log.sum(
                  "likes",
                  entry ->
                      log.hasTag(entry.content(), tag)
                          && LocalDate.ofInstant(entry.at(), zone)
                              .toString()
                              .equals(day.getString("date"))));
    }
  }

  private void checkFeed(TestTally of) {
    List<List<Object>> listed = new ArrayList<>();
    for (JsonObject page = of.get("/v1/likes?limit=300");
        !page.getJsonArray("items").isEmpty();
        page = of.get("/v1/likes?limit=300&cursor=" + page.getString("next"))) {
      TestTally.objects(page, "items")
          .forEach(
              item ->
                  listed.add(
                      List.of(
                          item.getString("id"),
                          item.getString("user"),
                          item.getString("kind"),
                          Instant.parse(item.getString("at")))));
    }
    assertThat(listed)
        .isEqualTo(
            log.likes.entrySet().stream()
                .filter(like -> like.getValue().arrival() >= 0)
                .sorted(Comparator.comparing(like -> like.getValue().arrival()))
                .map(
                    like ->
                        List.<Object>of(
                            like.getKey().content(),
                            like.getKey().user(),
                            like.getValue().kind(),
                            like.getValue().since()))
                .toList());
  }

  /** The starts of the last 48, oldest first. An hour begins where the wall clock shows another. */
  private List<Instant> hours() {
    return Lists.reverse(
        Stream.iterate(now().truncatedTo(ChronoUnit.MINUTES), minute -> minute.minusSeconds(60))
            .filter(minute -> minute.atZone(zone).getMinute() == 0)
            .limit(48)
            .toList());
  }

  private Instant midnight(int daysAgo) {
    return today().minusDays(daysAgo).atStartOfDay(zone).toInstant();
  }

  private LocalDate today() {
    return LocalDate.ofInstant(now(), zone);
  }

  private Instant now() {
    return tally.clock().instant();
  }

  /** A few are popular. */
  private String content() {
    return "c" + (int) (CONTENTS * Math.pow(random.nextDouble(), 3));
  }

  private String user() {
    return "u" + random.nextInt(12);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
