package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import dev.tally.testing.Mode;
import dev.tally.testing.Servers;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Votes, stars and counters. */
class ChoicesTest extends BothModes {
  @Override
  String settings() {
    return json("{'spaces':{'default':{'kinds':['like','bookmark'],'choices':{'vote':{'up':1,'down':-1},'mood':['love','sad']},'counters':['shares']}}}")
        .encode();
  }

  @Test
  void aVoteWithdrawsItsSiblingInTheSameStep() {
    assertThat(like("7", "ann?kind=up")).isEqualTo(json("{'liked':true,'changed':true,'likes':1}"));
    like("7", "ann?kind=love");
    tally.flush();
    assertThat(like("7", "ann?kind=down"))
        .isEqualTo(json("{'liked':true,'changed':true,'likes':1,'replaced':'up'}"));
    assertThat(unlike("7", "ann?kind=up"))
        .isEqualTo(json("{'liked':false,'changed':false,'likes':0}"));
    for (int round = 0; round < 2; round++) {
      assertThat(choices("7?user=ann"))
          .isEqualTo(
              json(
                  "{'vote':{'count':1,'score':-1,'chosen':'down'},'mood':{'count':1,'score':1,'chosen':'love'}}"));
      assertThat(choices("7?user=bo").getJsonObject("vote"))
          .isEqualTo(json("{'count':1,'score':-1,'chosen':null}"));
      assertThat(choices("7").getJsonObject("vote")).isEqualTo(json("{'count':1,'score':-1}"));
      assertThat(items("/v1/contents/7/likes?kind=up")).isEmpty();
      assertThat(items("/v1/users/ann/likes?kind=down")).hasSize(1);
      tally.restart();
    }
  }

  @Test
  void aDatedVoteIsIgnoredAfterALaterOneOfItsChoice() {
    like("7", "ann?kind=up&at=2026-05-02T00:00:00Z");
    assertThat(like("7", "ann?kind=down&at=2026-05-01T00:00:00Z").getBoolean("changed")).isFalse();
    assertThat(like("7", "ann?kind=down&at=2026-05-03T00:00:00Z").getString("replaced"))
        .isEqualTo("up");
  }

  @Test
  void scoresAreRankedAboveZero() {
    List.of("a:ann:up", "a:bo:up", "a:cy:down", "b:ann:up", "b:bo:up", "c:ann:down").stream()
        .map(Splitter.on(':')::splitToList)
        .forEach(vote -> like(vote.get(0), vote.get(1) + "?kind=" + vote.get(2)));
    tally.flush();
    for (String period : List.of("all", "today", "24h", "7d")) {
      assertThat(items("/v1/top?by=vote&period=" + period))
          .containsExactly(json("{'id':'b','count':2}"), json("{'id':'a','count':1}"));
    }
  }

  @Test
  void twoNodesThatRaceOppositeVotesLeaveEachUserOne() {
    try (TestTally other = mode == Mode.SERVERS ? tally.anotherNode() : null) {
      TestTally second = other == null ? tally : other;
      for (int user = 0; user < 100; user++) {
        String path = "/v1/contents/7/likes/u" + user + "?kind=";
        CompletableFuture<?> up = CompletableFuture.runAsync(() -> tally.ok("PUT", path + "up"));
        second.ok("PUT", path + "down");
        up.join();
      }
      assertThat(choices("7").getJsonObject("vote").getInteger("count")).isEqualTo(100);
      assertThat(tally.get("/v1/check").getInteger("mismatches")).isZero();
    }
  }

  @Test
  void anUnlikeOfASiblingDoesNotUndoAVoteWhenRedisIsEmptied() {
    Assumptions.assumeTrue(mode == Mode.SERVERS);
    try (TestTally other = tally.anotherNode()) {
      // Either node may be the first to append again.
      like("7", "ann?kind=up");
      other.ok("DELETE", "/v1/contents/7/likes/ann?kind=down");
      other.ok("PUT", "/v1/contents/7/likes/bo?kind=up");
      unlike("7", "bo?kind=down");
      Servers.emptyRedis(tally.vertx(), Servers.redisUrl()).await();
      await().ignoreExceptions().untilAsserted(tally::flush);
      assertThat(choices("7").getJsonObject("vote").getInteger("score")).isEqualTo(2);
    }
  }

  @Test
  void aKindThatHoldsDataCanJoinANewChoice() {
    like("7", "ann?at=2026-12-31T00:00:00Z");
    like("7", "bo");
    String backup = tally.send("GET", "/v1/export", null).body();
    String joined = "{'spaces':{'default':{'choices':{'thumb':{'dislike':-1,'like':1}}}}}";
    tally.config().mergeIn(json(joined));
    tally.restart();
    try (TestTally restored = TestTally.start(mode, json(joined).encode())) {
      restored.ok("POST", "/v1/restore", backup);
      for (TestTally each : List.of(tally, restored)) {
        assertThat(each.get("/v1/top?by=thumb&period=7d"))
            .isEqualTo(json("{'items':[{'id':'7','count':2}]}"));
        assertThat(each.ok("PUT", "/v1/contents/7/likes/ann?kind=dislike").getString("replaced"))
            .isEqualTo("like");
        assertThat(each.get("/v1/check").getInteger("mismatches")).isZero();
      }
    }
  }

  @Test
  void rulesThatTheDataForbidsStopTheStartAndNameTheWayRound() {
    List.of("like", "bookmark", "up").forEach(kind -> like("7", "ann?kind=" + kind));
    Map.of(
            "{'choices':{'x':['like','bookmark']}}", "cannot join like and bookmark",
            "{'kinds':['up','down']}", "must stay in one choice",
            "{'choices':{'vote':{'up':2,'down':-1}}}", "weights must stay")
        .forEach(
            (rules, why) -> {
              tally.config().put("spaces", JsonObject.of("default", json(rules)));
              assertThatThrownBy(tally::restart)
                  .hasMessageContaining(why)
                  .hasMessageContaining("import likes");
            });
    tally
        .config()
        .put(
            "spaces",
            json(
                "{'default':{'choices':{'mood':{'love':5,'sad':1},'karma':{'meh':0,'down':-1,'up':1}}}}"));
    tally.restart();
    assertThat(like("7", "ann?kind=meh").getString("replaced")).isEqualTo("up");
  }

  @Test
  void aCounterAddsOnceForEachKeyAndMayGoBelowZero() {
    String path = "/v1/contents/7/counters/shares";
    assertThat(tally.ok("POST", path)).isEqualTo(json("{'count':1}"));
    for (int retry = 0; retry < 2; retry++) {
      assertThat(tally.ok("POST", path, "{\"by\":-3}", "Idempotency-Key", "k"))
          .isEqualTo(json("{'count':-2}"));
    }
    assertProblem(tally.send("POST", path, "{\"by\":-4}", "Idempotency-Key", "k"), 422, "key");
    assertProblem(tally.send("POST", path, "{\"by\":1.5}"), 400, "by must be a whole number");
    assertProblem(
        tally.send("POST", "/v1/contents/7/counters/like", null), 400, "counters: shares");
    assertThat(
            tally.events(
                "default", List.of(json("{'type':'add','content':'8','counter':'shares','by':5}"))))
        .containsExactly(json("{'counted':true}"));
    assertThat(
            tally
                .events("default", List.of(json("{'type':'view','content':'8','by':5}")))
                .get(0)
                .getString("error"))
        .contains("by is not a field");
    call("PUT", "/v1/contents/9/baseline", "{'counters':{'shares':-1}}");
    assertThat(items("/v1/top?by=shares")).containsExactly(json("{'id':'8','count':5}"));
    assertThat(day("/v1/days").getJsonObject("counters")).isEqualTo(json("{'shares':3}"));
    assertThat(call("POST", "/v1/contents/7/merge", "{'into':'8'}").getJsonObject("counters"))
        .isEqualTo(json("{'shares':3}"));
    tally.ok("DELETE", "/v1/contents/8");
    assertThat(tally.get("/v1/totals").getJsonObject("counters")).isEqualTo(json("{'shares':-1}"));
    assertThat(tally.get("/v1/check").getInteger("mismatches")).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 1001})
  void aUserIsFollowedThroughLogin(int likes) {
    tally.events(
        "default",
        IntStream.range(0, likes)
            .mapToObj(i -> json("{'type':'like','user':'guest','content':'c" + i + "'}"))
            .toList());
    JsonObject first = items("/v1/contents/c1/likes").get(0);
    like("c0", "guest?kind=up");
    tally.flush();
    tally.clock().advance(Duration.ofDays(1));
    like("c0", "ann");
    like("c0", "ann?kind=down");
    double flushes = tally.metric("tally_flush_rows_count");
    call("POST", "/v1/users/guest/merge", "{'into':'ann'}");
    assertProblem(
        tally.send(
            "POST", "/v1/users/anon.%1$s.%1$s/merge?into=ann".formatted("a".repeat(22)), null),
        400,
        "/public/claim");

    assertThat(tally.metric("tally_flush_rows_count") == flushes).isEqualTo(likes <= 1000);
    assertThat(items("/v1/contents/c1/likes")).containsExactly(first.put("user", "ann"));
    assertThat(tally.get("/v1/contents/c0?recent=3").getJsonArray("recent")).hasSize(1);
    assertThat(choices("c0?user=ann").getJsonObject("vote"))
        .isEqualTo(json("{'count':1,'score':-1,'chosen':'down'}"));
    assertThat(tally.send("GET", "/v1/users/guest", null).body()).isEmpty();
    assertThat(tally.send("GET", "/v1/users/ann", null).body().lines().map(JsonObject::new))
        .hasSize(likes + 1)
        .doesNotHaveDuplicates()
        .contains(
            json("{'space':'default','id':'c1','kind':'like'}").put("at", first.getString("at")));
    tally.flush();
    assertThat(day("/v1/days").getInteger("likes")).isEqualTo(1);
    assertThat(tally.get("/v1/check").getInteger("mismatches")).isZero();
  }

  private JsonObject choices(String content) {
    return tally.get("/v1/contents/" + content).getJsonObject("choices");
  }
}
