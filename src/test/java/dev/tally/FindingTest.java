package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Descriptions, trending, search and the feed, by example. */
class FindingTest extends BothModes {
  @Test
  void eachPartOfADescriptionIsSetAlone() {
    like("7", "ann");
    call("PATCH", "/v1/contents/7", "{'title':'Hello','tags':['a']}");
    assertThat(call("PATCH", "/v1/contents/7", "{'hidden':true}"))
        .isEqualTo(
            json(
                "{'id':'7','likes':1,'views':0,'visitors':0,'tags':['a'],'title':'Hello','hidden':true}"));
    tally.flush();
    assertThat(items("/v1/top")).isEmpty();
    call("PATCH", "/v1/contents/7", "{'hidden':false}");
    tally.flush();
    assertThat(items("/v1/top")).containsExactly(json("{'id':'7','count':1,'title':'Hello'}"));
    assertThat(call("PATCH", "/v1/contents/7", "{'title':null}").fieldNames())
        .doesNotContain("title")
        .contains("tags");
    assertProblem(tally.send("PATCH", "/v1/contents/7", "{}"), 400, "title, tags or hidden");
    assertProblem(
        tally.send("PATCH", "/v1/contents/7", JsonObject.of("title", "글".repeat(171)).encode()),
        400,
        "512 bytes");
  }

  @Test
  void aSearchFindsIdsAndTitlesInAnyCaseAndTakesItsTextAsText() {
    call("PATCH", "/v1/contents/a", "{'title':'Привет [World] 100%'}");
    view("hello-world", "");
    call("PATCH", "/v1/contents/b", "{'title':'οδός'}");
    tally.flush();
    assertThat(items("/v1/search?q=" + TestTally.escape("ΟΔΌΣ"))).hasSize(1);
    view("gone-world", "");
    tally.ok("DELETE", "/v1/contents/gone-world");
    Map.of(
            "WORLD",
            List.of("hello-world", "a"),
            "пРИВЕТ [",
            List.of("a"),
            "%",
            List.of("a"),
            ".*",
            List.of(),
            "\\E",
            List.of(),
            "?",
            List.of())
        .forEach(
            (text, ids) ->
                assertThat(items("/v1/search?q=" + TestTally.escape(text)))
                    .as(text)
                    .map(item -> (Object) item.getString("id"))
                    .isEqualTo(ids));
  }

  @Test
  void trendingIsRebuiltForNewSettings() {
    like("liked", "ann");
    view("viewed", "");
    call("PUT", "/v1/contents/carried/baseline", "{'views':1000}");
    tally.clock().advance(Duration.ofHours(6));
    assertThat(scores()).containsOnlyKeys("liked", "viewed");
    assertThat(scores().get("liked")).isCloseTo(5, within(0.3));

    tally
        .config()
        .put("spaces", json("{'default':{'trending':{'halfLife':'3h','weights':{'views':8}}}}"));
    tally.restart();
    assertThat(scores()).containsOnlyKeys("viewed");
    assertThat(scores().get("viewed")).isCloseTo(2, within(0.25));
  }

  /** Too many ties for the heads of the indexes to settle, and too many members to read at once. */
  @Test
  void flatNumbersAndLargeTagsAreRankedExactly() {
    tally.events(
        "default",
        IntStream.range(0, 3000)
            .boxed()
            .flatMap(
                i ->
                    Stream.of(
                        json(
                            "{'type':'describe','content':'c%04d','tags':['t'],'hidden':%s}"
                                .formatted(i, i < 2500)),
                        json("{'type':'view','content':'c%04d'}".formatted(i))
                            .put(
                                "at",
                                tally.clock().instant().minus(Duration.ofDays(i % 2)).toString())))
            .toList());
    tally.flush();
    for (String query :
        List.of(
            "",
            "&tag=t",
            "&prefix=c",
            "&period=7d",
            "&period=30d&tag=t",
            "&from=2026-01-01",
            "&from=2026-01-01&tag=t")) {
      assertThat(items("/v1/top?by=views&limit=2" + query))
          .as(query)
          .map(item -> item.getString("id"))
          .containsExactly("c2500", "c2501");
    }
    assertThat(items("/v1/top?by=views&limit=2&period=24h"))
        .map(item -> item.getString("id"))
        .containsExactly("c2500", "c2502");
  }

  @Test
  void theFeedListsALikeOnceAndKnowsItsOwnCursors() {
    like("7", "ann");
    like("7", "old?at=2026-01-01T00:00:00Z");
    tally.flush();
    JsonObject page = tally.get("/v1/likes");
    assertThat(TestTally.objects(page, "items"))
        .map(item -> item.getString("user"))
        .containsExactly("ann");
    like("7", "ann");
    call("POST", "/v1/contents/7/merge", "{'into':'8'}");
    assertThat(items("/v1/likes?cursor=" + page.getString("next"))).isEmpty();
    assertThat(items("/v1/likes")).map(item -> item.getString("id")).containsExactly("8");
    assertProblem(
        tally.send("GET", "/v1/likes?cursor=" + tally.get("/v1/changes").getString("next"), null),
        400,
        "cursor");
  }

  private Map<String, Double> scores() {
    return items("/v1/trending").stream()
        .collect(Collectors.toMap(item -> item.getString("id"), item -> item.getDouble("score")));
  }
}
