package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;

class SpacesTest extends BothModes {
  private static final String SITE = "https://blog.example";
  private static final String SECRET = "a-test-secret-of-32-characters-or-more";

  @Override
  String settings() {
    return "{\"timezone\":\"Asia/Seoul\",\"spaces\":{\"fixed\":{}}}";
  }

  private JsonObject put(String space, String rules) {
    return call("PUT", "/v1/spaces/" + space, rules);
  }

  private HttpResponse<String> tryPut(String space, String rules, String... headers) {
    return tally.send("PUT", "/v1/spaces/" + space, json(rules).encode(), headers);
  }

  private long likes(String space) {
    return tally.get("/v1/totals?space=" + space).getLong("likes");
  }

  private static void within5Seconds(ThrowingRunnable check) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(5))
        .pollInterval(Duration.ofMillis(20))
        .untilAsserted(check);
  }

  @Test
  void aNewSpaceCountsAtOnceFromItsSiteAndAfterARestart() {
    assertThat(put("blog", "{'ids':'url','origins':['" + SITE + "/']}"))
        .isEqualTo(
            json(
                "{'name':'blog','cooldown':'30m','timezone':'Asia/Seoul','kinds':['like'],'ids':'url','origins':['"
                    + SITE
                    + "']}"));

    HttpResponse<String> view =
        tally.send(
            "POST",
            "/public/view?space=blog&id=/a/",
            null,
            "Origin",
            SITE,
            "User-Agent",
            "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0");
    assertThat(view.headers().firstValue("Access-Control-Allow-Origin")).contains(SITE);
    tally.restart();

    assertThat(tally.get("/v1/contents/%2Fa?space=blog").getLong("views")).isEqualTo(1);
    assertThat(items("/v1/spaces"))
        .map(space -> space.getString("name") + " " + space.getBoolean("declared"))
        .containsExactly("default null", "fixed true", "blog null");
  }

  @Test
  void anAnswerCanBeSentBackAndItsSecretStaysUntilItIsNull() {
    JsonObject made =
        put(
            "blog",
            "{'jwtSecret':'"
                + SECRET
                + "','kinds':[],'choices':{'mood':['a','b']},'counters':['shares'],'trending':{'weights':{'a':1.5}},'anonymousLikes':false,'limits':{'liveIds':3}}");

    assertThat(made.encode() + tally.get("/v1/spaces")).doesNotContain(SECRET);
    assertThat(tally.ok("PUT", "/v1/spaces/blog", made.encode())).isEqualTo(made);
    assertThat(put("blog", "{}").getBoolean("hasJwtSecret")).isTrue();
    assertThat(put("blog", "{'jwtSecret':null}").getBoolean("hasJwtSecret")).isNull();
  }

  @Test
  void wrongRulesAreRefusedByNameAndChangeNothing() {
    put("blog", "{'kinds':['like','sad']}");
    like("7", "ann?space=blog");
    like("7", "ann?space=blog&kind=sad");
    List<JsonObject> before = items("/v1/spaces");

    assertProblem(tryPut("blog", "{'timezone':'Seoul'}"), 400, "timezone must be an IANA zone");
    assertProblem(tryPut("blog", "{'origin':'x'}"), 400, "origin is not a field");
    assertProblem(tryPut("blog", "{'name':'other'}"), 400, "name is given twice");
    assertProblem(tryPut("a~1", "{}"), 400, "name must be 1 to 64");
    assertProblem(
        tryPut("blog", "{'origins':['https://" + "a".repeat(70_000) + "']}"), 413, "65536");
    assertProblem(tryPut("blog", "{'ids':'url'}"), 409, "ids must stay exact");
    assertProblem(tryPut("blog", "{'choices':{'mood':['like','sad']}}"), 409, "cannot join");
    assertProblem(tryPut("blog", "{}", "If-None-Match", "*"), 412, "exists already");
    assertProblem(tryPut("fixed", "{}"), 409, "settings file");
    assertProblem(tally.send("DELETE", "/v1/spaces/fixed", null), 409, "settings file");
    assertProblem(tally.send("DELETE", "/v1/spaces/never", null), 404, "space never");
    assertThat(items("/v1/spaces")).isEqualTo(before);
  }

  @Test
  void newRulesKeepUnflushedCountsAndRekeyTheLikes() {
    put("blog", "{}");
    like("7", "ann?space=blog");
    like("7", "bo?space=blog");

    put("blog", "{'cooldown':0,'choices':{'thumb':{'like':1,'dislike':-1}}}");

    assertThat(like("7", "ann?space=blog&kind=dislike").getString("replaced")).isEqualTo("like");
    view("7", "space=blog&user=ann");
    assertThat(view("7", "space=blog&user=ann").getLong("views")).isEqualTo(2);
    assertThat(likes("blog")).isEqualTo(1);
  }

  @Test
  void aDeletedSpaceIsGoneAndItsNameStartsEmpty() {
    for (String space : List.of("blog", "blog.2")) {
      put(space, "{}");
      like("7", "ann?space=" + space);
    }
    tally.flush();
    like("7", "bo?space=blog&key=k");
    view("7", "space=blog&user=ann");

    tally.ok("DELETE", "/v1/spaces/blog");

    assertProblem(tally.send("PUT", "/v1/contents/7/likes/cy?space=blog", null), 404, "blog");
    assertThat(tally.get("/v1/users/ann").getString("space")).isEqualTo("blog.2");
    assertThat(tally.send("GET", "/v1/export", null).body()).doesNotContain("\"blog\"", "\"bo\"");
    put("blog", "{'ids':'url'}");
    assertThat(likes("blog")).isZero();
    assertThat(like("7", "bo?space=blog&key=k").getLong("likes")).isEqualTo(1);
    assertThat(view("7", "space=blog&user=ann").getBoolean("counted")).isTrue();
    tally.restart();
    assertThat(items("/v1/top?by=likes&space=blog")).hasSize(1);
    assertThat(List.of(likes("blog"), likes("blog.2"))).containsExactly(1L, 1L);
    assertThat(tally.get("/v1/check").getLong("mismatches")).isZero();
  }

  @Test
  void theDefaultSpaceCanBeChangedAndEmptied() {
    put("default", "{'counters':['shares']}");
    like("7", "ann");

    tally.ok("DELETE", "/v1/spaces/default");

    assertThat(tally.get("/v1/totals")).isEqualTo(json("{'views':0,'visitors':0,'likes':0}"));
    assertThat(like("7", "ann").getBoolean("changed")).isTrue();
  }

  @Test
  void aSpaceKeepsItsCountsAsItMovesIntoTheFileAndOut() {
    put("blog", "{}");
    tally.ok("DELETE", "/v1/spaces/blog");
    put("blog", "{}");
    like("7", "ann?space=blog");
    like("7", "ann?space=fixed");

    tally.config().put("spaces", json("{'blog':{'cooldown':'once'}}"));
    tally.restart();
    put("fixed", "{}");

    assertThat(List.of(likes("blog"), likes("fixed"))).containsExactly(1L, 1L);
    assertThat(items("/v1/spaces").get(1).getString("cooldown")).isEqualTo("once");
  }

  @Test
  void rulesTravelWithAnExport() {
    put("blog", "{}");
    tally.ok("DELETE", "/v1/spaces/blog");
    put("blog", "{'ids':'url','jwtSecret':'" + SECRET + "','choices':{'vote':{'up':1,'down':-1}}}");
    put("empty", "{'cooldown':'once'}");
    put("default", "{'ids':'url','choices':{'thumb':{'like':1,'dislike':-1}}}");
    like("7", "ann?kind=dislike");
    like("7", "ann?space=blog&kind=up");

    try (TestTally copy = TestTally.start(mode, settings())) {
      copy.ok("POST", "/v1/restore", tally.send("GET", "/v1/export", null).body());

      assertThat(copy.get("/v1/spaces")).isEqualTo(tally.get("/v1/spaces"));
      assertThat(
              copy.ok("PUT", "/v1/contents/7/likes/ann?space=blog&kind=down").getString("replaced"))
          .isEqualTo("up");
    }
  }

  @Test
  void aLiveStreamEndsWithItsSpace() {
    put("blog", "{}");
    HttpRequest live =
        HttpRequest.newBuilder(URI.create(tally.url() + "/v1/live?space=blog&id=7"))
            .header("Authorization", "Bearer " + TestTally.KEY)
            .build();
    try (Stream<String> lines =
        HttpClient.newHttpClient()
            .sendAsync(live, HttpResponse.BodyHandlers.ofLines())
            .join()
            .body()) {
      tally.ok("DELETE", "/v1/spaces/blog");

      assertThat(
              CompletableFuture.supplyAsync(
                  () -> lines.filter(line -> line.startsWith("data:")).count()))
          .succeedsWithin(Duration.ofSeconds(10))
          .isEqualTo(1L);
    }
  }

  @Test
  void anotherNodeFollowsAndCannotWriteOnceTheDeletionIsAnswered() {
    assumeTrue(mode == Mode.SERVERS);
    try (TestTally other = tally.anotherNode()) {
      for (int life = 0; life < 3; life++) {
        put("blog", "{}");
        within5Seconds(
            () ->
                assertThat(other.ok("PUT", "/v1/contents/7/likes/ann?space=blog").getLong("likes"))
                    .isEqualTo(1));
        other.ok("PUT", "/v1/contents/7/likes/user" + life + "?space=blog");
        assertThat(likes("blog")).isEqualTo(2);

        tally.ok("DELETE", "/v1/spaces/blog");

        assertThat(other.send("PUT", "/v1/contents/7/likes/late?space=blog", null).statusCode())
            .isIn(404, 503);
      }
    }
  }

  @Test
  void anErasureReachesASpaceThatAnotherNodeHasJustMade() {
    assumeTrue(mode == Mode.SERVERS);
    try (TestTally other = tally.anotherNode()) {
      put("blog", "{}");
      tally.ok("DELETE", "/v1/spaces/blog");
      put("blog", "{}");
      like("7", "ann?space=blog");

      other.ok("DELETE", "/v1/users/ann");

      assertThat(likes("blog")).isZero();
    }
  }

  @Test
  void aNodeThatLagsStoresNoIdByTheOldRule() {
    assumeTrue(mode == Mode.SERVERS);
    put("blog", "{}");
    try (TestTally other = tally.anotherNode()) {
      put("blog", "{'ids':'url'}");

      within5Seconds(
          () -> other.ok("PUT", "/v1/contents/-/likes/ann?space=blog&id=" + SITE + "/a/"));
    }
    assertThat(items("/v1/top?by=likes&space=blog"))
        .map(item -> item.getString("id"))
        .containsExactly("/a");
  }

  /** Either the like comes first and the change is refused, or it is keyed by the new rules. */
  @Test
  void aKindsFirstLikeRacesItsJoiningAChoice() {
    assumeTrue(mode == Mode.SERVERS);
    List<String> spaces = IntStream.range(0, 20).mapToObj(i -> "s" + i).toList();
    for (String space : spaces) {
      put(space, "{'kinds':['like','down']}");
      like("7", "ann?space=" + space);
    }
    try (TestTally other = tally.anotherNode()) {
      for (String space : spaces) {
        String down = "/v1/contents/7/likes/bo?kind=down&space=" + space;
        CompletableFuture<Integer> change =
            CompletableFuture.supplyAsync(
                () -> tryPut(space, "{'choices':{'vote':{'like':1,'down':-1}}}").statusCode());
        for (int reads = spaces.indexOf(space); reads > 0; reads--) {
          other.get("/v1/totals?space=" + space);
        }
        other.ok("PUT", down);

        assertThat(change.join()).isIn(200, 409);
        assertThat(tally.ok("DELETE", down).getBoolean("changed")).as(space).isTrue();
      }
    }
  }
}
