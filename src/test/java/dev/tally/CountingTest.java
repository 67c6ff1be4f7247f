package dev.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CountingTest extends BothModes {
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  @Override
  String settings() {
    return json("{'spaces':{'every':{'cooldown':0},'once':{'cooldown':'once'},'seoul':{'timezone':'Asia/Seoul'}}}")
        .encode();
  }

  /** Days are read from the store alone. */
  private long storedViews(String content) {
    return day("/v1/contents/" + content + "/days").getLong("views");
  }

  @Test
  void aViewIsInTheAnswerAtOnceAndInTheStoreAfterTheTimer() {
    assertThat(view("77", "user=10")).isEqualTo(json("{'counted':true,'views':1}"));
    assertThat(tally.get("/v1/contents/77"))
        .isEqualTo(json("{'id':'77','likes':0,'views':1,'visitors':1}"));
    assertThat(storedViews("77")).isZero();

    tally.clock().advance(INTERVAL);

    await().until(() -> storedViews("77") == 1);
    assertThat(tally.get("/v1/contents/77").getLong("views")).isOne();
  }

  @Test
  void aFlushOfManyStepsStoresEveryRowOnce() {
    String events =
        IntStream.range(0, 1500)
            .mapToObj("{'type':'like','content':%d,'user':10}"::formatted)
            .collect(Collectors.joining(","));
    call("POST", "/v1/events", "{'events':[" + events + "]}");

    tally.clock().advance(INTERVAL);

    // Changes show a flush only when all of it is stored.
    await().until(() -> !tally.get("/v1/changes").getJsonArray("items").isEmpty());
    assertThat(IntStream.range(0, 1500))
        .allMatch(id -> day("/v1/contents/" + id + "/days").getLong("likes") == 1);
    assertThat(tally.get("/v1/totals").getLong("likes")).isEqualTo(1500);
  }

  @Test
  void oneUserTwiceIsOne() {
    view("77", "user=10");
    assertThat(view("77", "user=10"))
        .isEqualTo(json("{'counted':false,'reason':'cooldown','views':1}"));
  }

  @Test
  void twoUsersAtOnceAreTwo() {
    List<CompletableFuture<JsonObject>> views =
        Stream.of("10", "30")
            .map(user -> CompletableFuture.supplyAsync(() -> view("77", "user=" + user)))
            .toList();
    assertThat(views.stream().map(view -> view.join().getLong("views")))
        .containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void twoThousandConcurrentViewsAreTwoThousand() throws InterruptedException {
    ExecutorService callers = Executors.newFixedThreadPool(32);
    IntStream.range(0, 2000).forEach(user -> callers.execute(() -> view("page", "user=" + user)));
    callers.shutdown();
    while (!callers.awaitTermination(20, TimeUnit.MILLISECONDS)) {
      tally.flush();
    }
    tally.flush();
    assertThat(storedViews("page")).isEqualTo(2000);
    assertThat(tally.get("/v1/totals")).isEqualTo(json("{'views':2000,'visitors':2000,'likes':0}"));
  }

  @Test
  void afterTheCooldownTheSameUserCountsAgain() {
    view("77", "user=10");
    tally.clock().advance(Duration.ofMinutes(30).minusMillis(1));
    assertThat(view("77", "user=10").getBoolean("counted")).isFalse();
    tally.clock().advance(Duration.ofMillis(1));
    assertThat(view("77", "user=10")).isEqualTo(json("{'counted':true,'views':2}"));
    assertThat(tally.get("/v1/contents/77").getLong("visitors")).isOne();
  }

  @Test
  void usersTenThirtyAndThirtyLikeAPhoto() {
    assertThat(like("77", "10")).isEqualTo(json("{'liked':true,'changed':true,'likes':1}"));
    assertThat(like("77", "30")).isEqualTo(json("{'liked':true,'changed':true,'likes':2}"));
    assertThat(like("77", "30")).isEqualTo(json("{'liked':true,'changed':false,'likes':2}"));
    tally.flush();
    assertThat(like("77", "30")).isEqualTo(json("{'liked':true,'changed':false,'likes':2}"));
    assertThat(unlike("77", "30")).isEqualTo(json("{'liked':false,'changed':true,'likes':1}"));
    assertThat(unlike("77", "30")).isEqualTo(json("{'liked':false,'changed':false,'likes':1}"));
    assertThat(items("/v1/contents?id=77&id=78&user=10"))
        .containsExactly(
            json("{'id':'77','likes':1,'views':0,'visitors':0,'liked':true}"),
            json("{'id':'78','likes':0,'views':0,'visitors':0,'liked':false}"));
  }

  @Test
  void theFirstVisitorOfANewDayMakesItsRow() {
    tally.clock().set(Instant.parse("2027-01-02T23:59:59Z"));
    view("77", "user=10");
    tally.clock().advance(Duration.ofSeconds(1));
    assertThat(view("77", "user=10").getBoolean("counted")).isTrue();
    view("78", "user=10");
    tally.flush();
    assertThat(TestTally.objects(tally.get("/v1/days?from=2027-01-01"), "days"))
        .containsExactly(
            json("{'date':'2027-01-01','views':0,'visitors':0,'likes':0}"),
            json("{'date':'2027-01-02','views':1,'visitors':1,'likes':0}"),
            json("{'date':'2027-01-03','views':2,'visitors':1,'likes':0}"));
  }

  @Test
  void daysBeginInTheSpacesZone() {
    tally.clock().set(Instant.parse("2027-01-02T15:00:00Z"));
    view("77", "user=10&space=seoul");
    tally.flush();
    assertThat(day("/v1/days?space=seoul"))
        .isEqualTo(json("{'date':'2027-01-03','views':1,'visitors':1,'likes':0}"));
  }

  @Test
  void tenThousandViewsInOneIntervalAreOneWriteToEachRow() {
    tally.events(
        "default",
        IntStream.range(0, 10_000)
            .mapToObj(user -> JsonObject.of("type", "view", "content", "77", "user", user))
            .toList());
    tally.clock().advance(INTERVAL);
    await().until(() -> tally.metric("tally_flush_rows_count") == 1);
    // The content and the space; today lies inside each.
    assertThat(tally.metric("tally_flush_rows_sum")).isEqualTo(2);
    assertThat(storedViews("77")).isEqualTo(10_000);
  }

  @Test
  void idleContentsLeaveMemory() {
    IntStream.range(0, 20).forEach(content -> view("c" + content, "user=10"));
    assertThat(tally.metric("tally_cached_contents")).isGreaterThanOrEqualTo(20);
    assertThat(tally.metric("tally_unflushed_rows")).isEqualTo(20);
    tally.flush();
    tally.clock().advance(Duration.ofMinutes(11));
    await().until(() -> tally.metric("tally_cached_contents") <= 1);
    assertThat(tally.metric("tally_unflushed_rows")).isZero();
    assertThat(tally.get("/v1/contents/c7").getLong("views")).isOne();
  }

  @Test
  void withCooldownZeroEveryViewCountsButAVisitorOnce() {
    view("77", "user=10&space=every");
    view("77", "user=10&space=every&at=2027-01-02T08:00:00Z");
    assertThat(tally.get("/v1/contents/77?space=every"))
        .isEqualTo(json("{'id':'77','likes':0,'views':2,'visitors':1}"));
  }

  @Test
  void withOnceAViewerCountsOnceEverButVisitsEveryDay() {
    assertThat(view("77", "user=10&space=once").getBoolean("counted")).isTrue();
    tally.clock().advance(Duration.ofDays(40));
    tally.restart();
    assertThat(view("77", "user=10&space=once"))
        .isEqualTo(json("{'counted':false,'reason':'cooldown','views':1}"));
    assertThat(view("77", "ip=192.0.2.1&space=once").getBoolean("counted")).isTrue();
    assertThat(tally.get("/v1/contents/77?space=once&user=10"))
        .isEqualTo(json("{'id':'77','likes':0,'views':2,'visitors':3,'liked':false}"));
  }

  @Test
  void anAnonymousViewerIsAnAddressAndAnAgent() {
    String firefox =
        "{'ip':'192.0.2.1','agent':'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0'}";
    assertThat(call("POST", "/v1/contents/77/views", firefox).getBoolean("counted")).isTrue();
    assertThat(call("POST", "/v1/contents/77/views", firefox).getBoolean("counted")).isFalse();
    assertThat(
            call("POST", "/v1/contents/77/views", firefox.replace("140", "141"))
                .getBoolean("counted"))
        .isTrue();
    assertThat(view("77", "ip=192.0.2.1&agent=Googlebot/2.1"))
        .isEqualTo(json("{'counted':false,'reason':'bot','views':2}"));
    assertThat(view("77", "user=10&agent=Googlebot/2.1").getBoolean("counted")).isTrue();
  }

  @Test
  void aViewWithNoViewerAlwaysCountsAndIsNoVisitor() {
    view("77", "");
    view("77", "");
    assertThat(tally.get("/v1/totals")).isEqualTo(json("{'views':2,'visitors':0,'likes':0}"));
  }

  @Test
  void aRepeatedKeyChangesNothingForADay() {
    tally.clock().set(Instant.parse("2027-01-02T23:00:00Z"));
    tally.ok("POST", "/v1/contents/77/views", null, "Idempotency-Key", "a");
    tally.ok("PUT", "/v1/contents/77/likes/10", null, "Idempotency-Key", "b");
    unlike("77", "10");
    tally.clock().advance(Duration.ofHours(24).minusSeconds(1));
    tally.restart();
    assertThat(tally.ok("POST", "/v1/contents/77/views?ip=192.0.2.9", null, "Idempotency-Key", "a"))
        .isEqualTo(json("{'counted':false,'reason':'duplicate','views':1}"));
    assertThat(tally.ok("PUT", "/v1/contents/77/likes/10", null, "Idempotency-Key", "b"))
        .isEqualTo(json("{'liked':false,'changed':false,'likes':0}"));
    assertThat(view("77", "ip=192.0.2.9").getBoolean("counted")).isTrue();
  }

  @Test
  void aDatedLikeCannotUndoALaterUnlike() {
    unlike("77", "10");
    tally.flush();
    assertThat(like("77", "10?at=2026-01-01T00:00:00Z"))
        .isEqualTo(json("{'liked':false,'changed':false,'likes':0}"));
    assertThat(like("77", "30?at=1767225600").getBoolean("changed")).isTrue();
    tally.flush();
    assertThat(day("/v1/contents/77/days?to=2026-01-01"))
        .isEqualTo(json("{'date':'2026-01-01','views':0,'visitors':0,'likes':1}"));
  }

  @Test
  void aDaysViewersAreForgottenADayAfterItsLastEvent() throws Exception {
    String dated = "user=10&at=2020-05-05T10:00:00Z";
    view("77", dated);
    tally.clock().advance(Duration.ofHours(23));
    assertThat(view("77", dated).getBoolean("counted")).isFalse();
    tally.clock().advance(Duration.ofHours(23));
    assertThat(view("77", dated).getBoolean("counted")).isFalse();
    Callable<Boolean> countsADayLater =
        () -> {
          tally.clock().advance(Duration.ofHours(25));
          tally.flush();
          return view("77", dated).getBoolean("counted");
        };
    if (mode == Mode.EMBEDDED) {
      // Marks are dropped in the background, and a view that comes first keeps them another day.
      await().until(countsADayLater);
    } else {
      // Redis goes by its own clock, so that one node's cannot end the marks of all.
      assertThat(countsADayLater.call()).isFalse();
    }
  }

  @Test
  void aBatchAppliesInOrderAroundItsInvalidEvents() {
    JsonObject answer =
        call(
            "POST",
            "/v1/events",
            """
            {'events':[{'type':'like','content':77,'user':10},{'type':'like','content':'77'},
              {'type':'view','content':'77','agent':'curl/8.0'},{'type':'unlike','content':'77','user':'10'},7,
              {'type':'view','content':'77','key':'k'},{'type':'view','content':'77','key':'k'},
              {'type':'view','content':'77','usr':'10'}]}""");
    assertThat(TestTally.objects(answer, "results"))
        .containsExactly(
            json("{'changed':true}"),
            json("{'error':'user is required'}"),
            json("{'counted':false,'reason':'bot'}"),
            json("{'changed':true}"),
            json("{'error':'each item must be a JSON object'}"),
            json("{'counted':true}"),
            json("{'counted':false,'reason':'duplicate'}"),
            json(
                "{'error':'usr is not a field here; known are agent, at, content, ip, key, kind, type, user'}"));
  }

  @Test
  void anyTextIsAnIdAndComesBackAsSent() {
    List<String> ids =
        List.of(
            "a.b",
            "$set",
            "{x}",
            "/a/b",
            "a b+c",
            "글🎉",
            "007",
            "..",
            "-",
            "%2F",
            "'\"\\",
            "x".repeat(1024));
    for (String id : ids) {
      String user = id.substring(0, Math.min(id.length(), 256));
      like(TestTally.escape(id), TestTally.escape(user));
      view("-", "id=" + TestTally.escape(id));
    }
    tally.restart();
    List<JsonObject> items =
        TestTally.objects(
            tally.ok("POST", "/v1/lookup", JsonObject.of("ids", new JsonArray(ids)).encode()),
            "items");
    assertThat(items)
        .isEqualTo(
            ids.stream()
                .map(id -> JsonObject.of("id", id, "likes", 1, "views", 1, "visitors", 0))
                .toList());
    assertThat(items("/v1/contents/%24set/likes").get(0).getString("user")).isEqualTo("$set");
  }

  @Test
  void readingStoresNothing() {
    tally.get("/v1/contents/never?user=10");
    tally.flush();
    assertThat(items("/v1/changes")).isEmpty();
  }
}
