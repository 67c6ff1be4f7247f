package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CorrectionsTest extends BothModes {
  @Override
  String settings() {
    return json("{'spaces':{'other':{'origins':['https://blog.example']},'once':{'cooldown':'once'}}}")
        .encode();
  }

  private void likes(String content, int first, int end) {
    tally.events(
        "default",
        IntStream.range(first, end)
            .mapToObj(user -> JsonObject.of("type", "like", "content", content, "user", user))
            .toList());
  }

  @Test
  void aBaselineIsInTotalsButNotInDays() {
    view("77", "user=10");
    call("PUT", "/v1/contents/77/baseline", "{'views':5000000000,'likes':37}");
    assertThat(call("PUT", "/v1/contents/77/baseline", "{'likes':3}"))
        .isEqualTo(json("{'id':'77','likes':3,'views':5000000001,'visitors':1}"));
    assertThat(call("PUT", "/v1/baseline", "{'views':10,'visitors':4}"))
        .isEqualTo(json("{'views':5000000011,'visitors':5,'likes':3}"));
    assertThat(day("/v1/contents/77/days"))
        .isEqualTo(json("{'date':'2027-01-02','views':1,'visitors':1,'likes':0}"));
    assertThat(like("77", "10").getLong("likes")).isEqualTo(4);
  }

  @Test
  void aTotalIsTheCountWantedNow() {
    view("77", "");
    view("77", "");
    assertThat(
            call("PUT", "/v1/contents/77/baseline", "{'views':100,'total':true}").getLong("views"))
        .isEqualTo(100);
    assertThat(view("77", "").getLong("views")).isEqualTo(101);
  }

  @Test
  void aDatedBaselineIsInThatDayAndCanBeRepeated() {
    for (int repeat = 0; repeat < 2; repeat++) {
      assertThat(
              call("PUT", "/v1/contents/77/baseline", "{'views':7,'date':'2026-03-01'}")
                  .getLong("views"))
          .isEqualTo(7);
    }
    assertThat(day("/v1/contents/77/days?to=2026-03-01").getLong("views")).isEqualTo(7);
    assertThat(day("/v1/days?to=2026-03-01").getLong("views")).isEqualTo(7);
    assertThat(tally.get("/v1/totals").getLong("views")).isEqualTo(7);
  }

  @Test
  void aMergeMovesEverythingAndCountsSomeoneWhoLikedBothOnce() {
    Stream.of("10", "30").forEach(user -> like("old", user));
    Stream.of("30", "50").forEach(user -> like("new", user));
    Stream.of("old", "new").forEach(content -> view(content, "user=10"));
    call("PUT", "/v1/contents/old/baseline", "{'views':100}");
    tally.clock().advance(Duration.ofDays(1));

    assertThat(call("POST", "/v1/contents/old/merge", "{'into':'new'}"))
        .isEqualTo(json("{'id':'new','likes':3,'views':102,'visitors':2}"));

    assertThat(tally.get("/v1/contents/old?user=10"))
        .isEqualTo(json("{'id':'old','likes':0,'views':0,'visitors':0,'liked':false}"));
    assertThat(items("/v1/contents/new/likes"))
        .extracting(like -> like.getString("user"))
        .containsExactly("50", "30", "10");
    assertThat(TestTally.objects(tally.get("/v1/contents/new/days?from=2027-01-02"), "days"))
        .containsExactly(
            json("{'date':'2027-01-02','views':2,'visitors':2,'likes':3}"),
            json("{'date':'2027-01-03','views':0,'visitors':0,'likes':0}"));
    assertThat(tally.get("/v1/totals")).isEqualTo(json("{'views':102,'visitors':1,'likes':3}"));
    assertThat(call("POST", "/v1/contents/old/merge", "{'into':'new'}").getLong("views"))
        .isEqualTo(102);
  }

  @Test
  void aMergeKeepsWhoHasViewedOnce() {
    view("old", "user=10&space=once");
    call("POST", "/v1/contents/old/merge?space=once", "{'into':'new'}");
    assertThat(view("new", "user=10&space=once"))
        .isEqualTo(json("{'counted':false,'reason':'cooldown','views':1}"));
  }

  @Test
  void aMergeOfMoreLikersThanOneFlushTakesIsWhole() {
    likes("old", 0, 12_000);
    likes("new", 11_000, 13_000);
    assertThat(call("POST", "/v1/contents/old/merge", "{'into':'new'}").getLong("likes"))
        .isEqualTo(13_000);
    assertThat(items("/v1/contents/old/likes")).isEmpty();
  }

  @Test
  void aDeleteTakesTheCountsButLeavesTheSpacesDays() {
    like("77", "10");
    view("77", "user=10");
    view("78", "user=10");
    call("PUT", "/v1/contents/77/tags", "{'tags':['board']}");

    assertThat(tally.send("DELETE", "/v1/contents/77", null).statusCode()).isEqualTo(204);

    assertThat(unlike("77", "10")).isEqualTo(json("{'liked':false,'changed':false,'likes':0}"));
    assertThat(tally.get("/v1/contents/77"))
        .isEqualTo(json("{'id':'77','likes':0,'views':0,'visitors':0}"));
    assertThat(day("/v1/contents/77/days").getLong("views")).isZero();
    assertThat(items("/v1/users/10/likes")).isEmpty();
    assertThat(tally.get("/v1/totals")).isEqualTo(json("{'views':1,'visitors':1,'likes':0}"));
    assertThat(day("/v1/days"))
        .isEqualTo(json("{'date':'2027-01-02','views':2,'visitors':1,'likes':1}"));
  }

  @Test
  void erasingAUserWithdrawsTheirLikesInEverySpaceUnlessOneIsNamed() {
    Stream.of("spammer", "spammer?space=other", "10", "10?space=other")
        .forEach(user -> like("77", user));
    tally.ok("DELETE", "/v1/users/spammer");
    tally.ok("DELETE", "/v1/users/10?space=other");
    assertThat(tally.get("/v1/contents/77").getLong("likes")).isOne();
    assertThat(tally.get("/v1/contents/77?space=other").getLong("likes")).isZero();
    assertThat(like("77", "spammer?at=2026-01-01T00:00:00Z").getBoolean("liked")).isFalse();
  }

  @Test
  void anAnonymousLikerCanBeErasedByTheIdThatTheListShows() {
    String origin = "https://blog.example";
    String token =
        tally.ok("POST", "/public/token?space=other", null, "Origin", origin).getString("token");
    tally.ok(
        "PUT",
        "/public/like?space=other&id=77",
        null,
        "Origin",
        origin,
        "Authorization",
        "Bearer " + token);
    tally.ok(
        "DELETE",
        "/v1/users/"
            + TestTally.escape(
                items("/v1/contents/77/likes?space=other").get(0).getString("user")));
    assertThat(tally.get("/v1/contents/77?space=other").getLong("likes")).isZero();
  }

  @Test
  void anErasureReachesASpaceThatIsNoLongerDeclared() {
    like("77", "spammer?space=other");
    Object spaces = tally.config().remove("spaces");
    tally.restart();
    tally.ok("DELETE", "/v1/users/spammer");
    tally.config().put("spaces", spaces);
    tally.restart();
    assertThat(items("/v1/contents/77/likes?space=other")).isEmpty();
  }

  @Test
  void tagsShowAtOnceAndAreReplaced() {
    call("PUT", "/v1/contents/77/tags", "{'tags':['a','b']}");
    tally.flush();
    assertThat(call("PUT", "/v1/contents/77/tags", "{'tags':['c']}").getJsonArray("tags"))
        .containsExactly("c");
    view("77", "");
    tally.flush();
    assertThat(items("/v1/top?by=views&tag=a")).isEmpty();
    assertThat(items("/v1/top?by=views&tag=c")).hasSize(1);
  }

  @Test
  void anImportsBatchAppliesOnceWithItsProgress() {
    String batch = "{'from':0,'lines':2,'digest':'d','events':[{'type':'view','content':'77'}]}";
    assertThat(call("POST", "/v1/imports/log", batch).getBoolean("applied")).isTrue();
    assertThat(call("POST", "/v1/imports/log", batch).getBoolean("applied")).isFalse();
    assertThat(tally.get("/v1/imports/log")).isEqualTo(json("{'lines':2,'digest':'d'}"));
    tally.restart();
    assertThat(tally.get("/v1/imports/log")).isEqualTo(json("{'lines':2,'digest':'d'}"));
    assertThat(tally.get("/v1/totals").getLong("views")).isOne();
  }
}
