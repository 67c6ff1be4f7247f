package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** No correction leaves a count that cannot be. */
class TotalsTest extends BothModes {
  private static final long MAX = (1L << 53) - 1;

  @Override
  String settings() {
    return json("{'spaces':{'default':{'kinds':['like','star']}}}").encode();
  }

  @AfterEach
  void theStoreAgreesWithItself() {
    if (tally != null) {
      assertThat(tally.get("/v1/check").getInteger("mismatches")).isZero();
    }
  }

  @Test
  void aTotalBelowTheLikersLeavesTheCountAtTheLikers() {
    for (String user : List.of("1", "2", "3")) {
      like("77", user);
      like("77", user + "?kind=star");
    }

    JsonObject set =
        call("PUT", "/v1/contents/77/baseline", "{'likes':1,'kinds':{'star':0},'total':true}");
    call("PUT", "/v1/contents/77/baseline", "{'likes':0,'total':true,'date':'2027-01-02'}");
    JsonObject totals = call("PUT", "/v1/baseline", "{'likes':0,'total':true}");
    unlike("77", "1");

    assertThat(set)
        .isEqualTo(
            json("{'id':'77','likes':3,'views':0,'visitors':0,'kinds':{'star':{'count':3}}}"));
    assertThat(totals.getLong("likes")).isEqualTo(3);
    assertThat(unlike("77", "2").getLong("likes")).isOne();
    assertThat(tally.get("/v1/totals").getLong("likes")).isOne();
  }

  @Test
  void viewsThatAreTakenAwayTwiceStopAtZero() {
    List.of("1", "2", "3").forEach(user -> view("77", "user=" + user));
    view("78", "user=1");
    call("PUT", "/v1/contents/77/baseline", "{'views':0,'visitors':0,'total':true}");

    assertThat(
            call(
                "PUT",
                "/v1/contents/77/baseline",
                "{'views':0,'visitors':0,'total':true,'date':'2027-01-02'}"))
        .isEqualTo(
            json("{'id':'77','likes':0,'views':0,'visitors':0,'kinds':{'star':{'count':0}}}"));
    assertThat(tally.get("/v1/totals").getLong("views")).isOne();
    assertThat(view("77", "user=4").getLong("views")).isOne();
  }

  @Test
  void aSpaceThatWasSetToZeroStaysThereWhenItsContentsFall() {
    List.of("77", "78").forEach(content -> view(content, "user=1"));
    call("PUT", "/v1/baseline", "{'views':0,'visitors':0,'total':true,'date':'2027-01-02'}");

    call(
        "PUT",
        "/v1/contents/77/baseline",
        "{'views':0,'visitors':0,'total':true,'date':'2027-01-02'}");
    tally.ok("DELETE", "/v1/contents/78");

    for (JsonObject counts : List.of(tally.get("/v1/totals"), day("/v1/days"))) {
      assertThat(List.of(counts.getLong("views"), counts.getLong("visitors"))).containsOnly(0L);
    }
  }

  @Test
  void baselinesThatWouldOverflowASumAreRefusedAlsoAfterARestart() {
    assertProblem(importMaxima("all", 0, 1025), 400, "overflow");
    assertThat(tally.get("/v1/totals").getLong("views")).isZero();

    assertThat(importMaxima("most", 0, 1000).statusCode()).isEqualTo(200);
    tally.restart();
    assertProblem(importMaxima("rest", 1000, 1025), 400, "overflow");

    call("PUT", "/v1/contents/small/baseline", "{'views':5}");
    assertThat(tally.get("/v1/totals").getLong("views")).isEqualTo(1000 * MAX + 5);
  }

  @Test
  void baselinesThatArriveTogetherCannotOverflowASum() {
    List<Integer> statuses =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> importMaxima("part" + i, 300 * i, 300 * i + 300).statusCode(),
                        task -> new Thread(task).start()))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();

    long taken = statuses.stream().filter(status -> status == 200).count();
    assertThat(statuses).containsOnly(200, 400);
    assertThat(taken).isBetween(1L, 3L);
    assertThat(tally.get("/v1/totals").getLong("views")).isEqualTo(taken * 300 * MAX);
  }

  private HttpResponse<String> importMaxima(String name, int first, int end) {
    List<JsonObject> baselines =
        IntStream.range(first, end)
            .mapToObj(id -> JsonObject.of("content", id, "views", MAX))
            .toList();
    return tally.send(
        "POST",
        "/v1/imports/" + name,
        JsonObject.of("lines", 1, "digest", "d", "baselines", baselines).encode());
  }

  @Test
  void anErasedLikeLeavesTheDayOnWhichItWasCounted() {
    IntStream.range(0, 5).forEach(spammer -> like("77", "spammer" + spammer));
    like("78", "reader");
    tally.clock().advance(Duration.ofDays(14));
    IntStream.range(0, 3).forEach(reader -> like("77", "reader" + reader));

    IntStream.range(0, 5).forEach(spammer -> tally.ok("DELETE", "/v1/users/spammer" + spammer));

    assertThat(items("/v1/top?from=2027-01-01&to=2027-01-07"))
        .containsExactly(json("{'id':'78','count':1}"));
    assertThat(day("/v1/contents/77/days").getLong("likes")).isEqualTo(3);
    assertThat(day("/v1/days").getLong("likes")).isEqualTo(3);
    assertThat(day("/v1/days?to=2027-01-02").getLong("likes")).isOne();
  }

  @Test
  void thatDayOutlastsAChangeOfZoneAndAMerge() {
    like("old", "spammer");
    tally.config().put("timezone", "Pacific/Honolulu"); // Where it is still the first of January.
    tally.restart();
    call("POST", "/v1/contents/old/merge", "{'into':'new'}");

    tally.ok("DELETE", "/v1/users/spammer");

    assertThat(
            TestTally.objects(
                tally.get("/v1/contents/new/days?from=2027-01-01&to=2027-01-02"), "days"))
        .extracting(day -> day.getLong("likes"))
        .containsExactly(0L, 0L);
  }

  @Test
  void aPlainUnlikeIsItsOwnDaysChange() {
    like("77", "10");
    tally.clock().advance(Duration.ofDays(1));
    unlike("77", "10");
    tally.flush();

    assertThat(TestTally.objects(tally.get("/v1/contents/77/days?from=2027-01-02"), "days"))
        .extracting(day -> day.getLong("likes"))
        .containsExactly(1L, -1L);
  }
}
