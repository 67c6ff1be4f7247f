package dev.tally;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random events across midnights and a daylight-saving change, and every query against a model. */
class QueryPropertyTest extends BothModes {
  private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
  private static final List<String> CONTENTS = List.of("a", "a/1", "a/2", "b", "글", "🎉", "\uffee");
  private static final List<String> USERS = List.of("1", "2", "3", "4", "5");
  private static final List<String> KINDS = List.of("like", "star");
  private static final List<String> TAGS = List.of("red", "blue");

  private record Pair(String content, String user, String kind) {}

  private record Cell(String content, LocalDate day, String measure) {}

  private record Visit(String content, String user, LocalDate day) {}

  /** In order of arrival. */
  private final Map<Pair, Instant> likes = new LinkedHashMap<>();

  private final Map<Pair, Instant> wishedAt = new HashMap<>();
  private final Map<Visit, Instant> counted = new HashMap<>();
  private final Map<Cell, Long> cells = new HashMap<>();
  private final Map<String, String> tags = new HashMap<>();
  private final Map<String, JsonObject> mirror = new HashMap<>();
  private String changesCursor = "";

  @Override
  String settings() {
    return json("{'timezone':'Europe/Berlin','cooldown':'5h','spaces':{'default':{'kinds':['like','star']}}}")
        .encode();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyQueryAgreesWithThePlainModel(long seed) {
    Random random = new Random(seed);
    // Summer time begins on the 28th.
    tally.clock().set(Instant.parse("2027-03-26T20:00:00Z"));
    for (int round = 0; round < 24; round++) {
      tally.clock().advance(Duration.ofMinutes(random.nextInt(400)));
      List<JsonObject> events = new ArrayList<>();
      List<Boolean> expected =
          Stream.generate(() -> randomEvent(random, events)).limit(25).toList();
      assertThat(
              tally.events("default", events).stream()
                  .map(result -> result.getBoolean("counted", result.getBoolean("changed"))))
          .isEqualTo(expected);
      String tagged = pick(CONTENTS, random);
      tags.put(tagged, pick(TAGS, random));
      call(
          "PUT",
          "/v1/contents/" + TestTally.escape(tagged) + "/tags",
          "{'tags':['" + tags.get(tagged) + "']}");
      checkLive(random);
      if (random.nextBoolean()) {
        tally.flush();
        checkDays(random.nextBoolean() ? "" : pick(CONTENTS, random));
        IntStream.range(0, 6).forEach(query -> checkRanking(random));
        checkChanges();
      }
    }
  }

  private boolean randomEvent(Random random, List<JsonObject> events) {
    Pair pair = new Pair(pick(CONTENTS, random), pick(USERS, random), pick(KINDS, random));
    String type = pick(List.of("view", "view", "like", "like", "unlike"), random);
    // Under 23 hours back, so that the day's viewers are still remembered.
    Instant at =
        tally
            .clock()
            .instant()
            .minus(Duration.ofMinutes(random.nextInt(3) == 0 ? random.nextInt(1000) : 0));
    events.add(
        JsonObject.of(
            "type",
            type,
            "content",
            pair.content(),
            "user",
            pair.user(),
            "kind",
            pair.kind(),
            "at",
            at.toEpochMilli()));
    return type.equals("view")
        ? view(new Visit(pair.content(), pair.user(), LocalDate.ofInstant(at, ZONE)), at)
        : wish(pair, type.equals("like"), at);
  }

  private boolean view(Visit visit, Instant at) {
    Instant last = counted.get(visit);
    if (last == null) {
      cells.merge(new Cell(visit.content(), visit.day(), "visitors"), 1L, Long::sum);
    }
    if (counted.putIfAbsent(new Visit("", visit.user(), visit.day()), at) == null) {
      cells.merge(new Cell("", visit.day(), "visitors"), 1L, Long::sum);
    }
    if (last != null && at.isBefore(last.plus(Duration.ofHours(5)))) {
      return false;
    }
    counted.put(visit, at);
    book(visit.content(), visit.day(), "views", 1);
    return true;
  }

  private boolean wish(Pair pair, boolean liked, Instant at) {
    if (at.isBefore(wishedAt.getOrDefault(pair, at))) {
      return false;
    }
    wishedAt.put(pair, at);
    boolean changed = liked ? likes.putIfAbsent(pair, at) == null : likes.remove(pair) != null;
    if (changed) {
      book(pair.content(), LocalDate.ofInstant(at, ZONE), pair.kind(), liked ? 1 : -1);
    }
    return changed;
  }

  private void book(String content, LocalDate day, String measure, long change) {
    Stream.of(content, "")
        .forEach(row -> cells.merge(new Cell(row, day, measure), change, Long::sum));
  }

  private long sum(String content, String measure, LocalDate from, LocalDate to) {
    return cells.entrySet().stream()
        .filter(
            cell ->
                cell.getKey().content().equals(content) && cell.getKey().measure().equals(measure))
        .filter(cell -> !cell.getKey().day().isBefore(from) && !cell.getKey().day().isAfter(to))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  private void checkCounts(JsonObject actual, String content, LocalDate from, LocalDate to) {
    assertThat(
            List.of(
                actual.getLong("views"),
                actual.getLong("visitors"),
                actual.getLong("likes"),
                actual.getJsonObject("kinds").getJsonObject("star").getLong("count")))
        .as("%s from %s to %s", content, from, to)
        .isEqualTo(
            Stream.of("views", "visitors", "like", "star")
                .map(measure -> sum(content, measure, from, to))
                .toList());
  }

  private void checkLive(Random random) {
    Pair pair = new Pair(pick(CONTENTS, random), pick(USERS, random), pick(KINDS, random));
    String content = "/v1/contents/" + TestTally.escape(pair.content());
    JsonObject answer = tally.get(content + "?user=" + pair.user());
    checkCounts(answer, pair.content(), LocalDate.MIN, LocalDate.MAX);
    assertThat(answer.getBoolean("liked"))
        .isEqualTo(likes.containsKey(new Pair(pair.content(), pair.user(), "like")));
    checkCounts(tally.get("/v1/totals"), "", LocalDate.MIN, LocalDate.MAX);
    List<Pair> newestFirst =
        Lists.reverse(
            likes.keySet().stream()
                .filter(like -> like.kind().equals(pair.kind()))
                .sorted(Comparator.comparing(likes::get))
                .toList());
    assertThat(walk(content + "/likes?kind=" + pair.kind(), "user"))
        .isEqualTo(
            newestFirst.stream()
                .filter(like -> like.content().equals(pair.content()))
                .map(Pair::user)
                .toList());
    assertThat(walk("/v1/users/" + pair.user() + "/likes?kind=" + pair.kind(), "id"))
        .isEqualTo(
            newestFirst.stream()
                .filter(like -> like.user().equals(pair.user()))
                .map(Pair::content)
                .toList());
  }

  private List<String> walk(String path, String field) {
    List<String> all = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonObject page = tally.get(path + "&limit=2&cursor=" + cursor);
      TestTally.objects(page, "items").forEach(item -> all.add(item.getString(field)));
      cursor = page.getString("next");
    }
    return all;
  }

  private void checkDays(String content) {
    List<JsonObject> days =
        TestTally.objects(
            tally.get(
                content.isEmpty()
                    ? "/v1/days"
                    : "/v1/contents/" + TestTally.escape(content) + "/days"),
            "days");
    assertThat(days).hasSize(30);
    for (int back = 0; back < 30; back++) {
      LocalDate day = today().minusDays(back);
      assertThat(days.get(29 - back).getString("date")).isEqualTo(day.toString());
      checkCounts(days.get(29 - back), content, day, day);
    }
  }

  private void checkRanking(Random random) {
    String by = pick(List.of("views", "like", "star"), random);
    String tag = pick(List.of("", "", "red", "blue"), random);
    String prefix = pick(List.of("", "", "a", "a/"), random);
    boolean allTime = random.nextInt(3) == 0;
    LocalDate to = allTime ? LocalDate.MAX : today().minusDays(random.nextInt(2));
    LocalDate from = allTime ? LocalDate.MIN : to.minusDays(random.nextInt(3));
    int offset = random.nextInt(2);
    String path =
        "/v1/top?limit=4&by=%s&tag=%s&prefix=%s&offset=%d".formatted(by, tag, prefix, offset)
            + (allTime ? "" : "&from=" + from + "&to=" + to);
    Comparator<String> byBytes =
        Comparator.comparing(id -> id.getBytes(UTF_8), Arrays::compareUnsigned);
    assertThat(items(path))
        .as(path)
        .isEqualTo(
            CONTENTS.stream()
                .filter(
                    id ->
                        id.startsWith(prefix)
                            && (tag.isEmpty() || tag.equals(tags.get(id)))
                            && sum(id, by, from, to) > 0)
                .sorted(
                    Comparator.<String>comparingLong(id -> -sum(id, by, from, to))
                        .thenComparing(byBytes))
                .skip(offset)
                .limit(4)
                .map(id -> JsonObject.of("id", id, "count", sum(id, by, from, to)))
                .toList());
  }

  private void checkChanges() {
    for (boolean more = true; more; ) {
      JsonObject page = tally.get("/v1/changes?limit=3&cursor=" + changesCursor);
      TestTally.objects(page, "items").forEach(item -> mirror.put(item.getString("id"), item));
      changesCursor = page.getString("next");
      more = !page.getJsonArray("items").isEmpty();
    }
    JsonObject zeros = json("{'views':0,'visitors':0,'likes':0,'kinds':{'star':{'count':0}}}");
    CONTENTS.forEach(
        content ->
            checkCounts(
                mirror.getOrDefault(content, zeros), content, LocalDate.MIN, LocalDate.MAX));
  }

  private LocalDate today() {
    return LocalDate.ofInstant(tally.clock().instant(), ZONE);
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
