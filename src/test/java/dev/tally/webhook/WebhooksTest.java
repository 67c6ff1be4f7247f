package dev.tally.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.hash.Hashing;
import dev.tally.testing.Mode;
import dev.tally.testing.TestClock;
import dev.tally.testing.TestTally;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Mode.class)
class WebhooksTest {
  private static final byte[] KEY = "a key of more than 24 bytes".getBytes(UTF_8);
  private static final String FAILING = "tally_webhook_failing{space=\"default\",webhook=\"0\"}";

  @Parameter Mode mode;
  private final TestReceiver receiver = new TestReceiver();
  private TestTally tally;

  @BeforeEach
  void start() {
    tally = TestTally.start(mode, settings(receiver).encode());
  }

  @AfterEach
  void stop() {
    tally.close();
    receiver.close();
  }

  @Test
  void theFeedsItemsArriveSignedAndInOrder() {
    List<String> users = users("é🎉", 250);
    like(tally, users);

    awaitUsers(receiver, users);
    assertThat(receiver.calls.stream().flatMap(call -> call.items().stream()))
        .containsExactlyElementsOf(TestTally.objects(tally.get("/v1/likes?limit=1000"), "items"));
    assertThat(receiver.calls)
        .map(call -> call.headers().get("webhook-id"))
        .doesNotHaveDuplicates();
    for (TestReceiver.Call call : receiver.calls) {
      long seconds = TestClock.START.getEpochSecond();
      String signed = call.headers().get("webhook-id") + "." + seconds + "." + call.body();
      assertThat(call.headers().get("webhook-timestamp")).isEqualTo("" + seconds);
      assertThat(call.headers().get("webhook-signature"))
          .isEqualTo("v1," + base64(Hashing.hmacSha256(KEY).hashString(signed, UTF_8).asBytes()));
      assertThat(call.headers().get("Authorization"))
          .isEqualTo("Basic " + base64("site:hidden@+".getBytes(UTF_8)));
      assertThat(call.uri()).isEqualTo("/likes?token=hidden");
      JsonObject message = new JsonObject(call.body());
      assertThat(message.fieldNames()).containsExactly("type", "timestamp", "data");
      assertThat(message.getString("type")).isEqualTo("likes");
      assertThat(message.getJsonObject("data").getString("space")).isEqualTo("default");
    }
  }

  @Test
  void aRedirectIsAFailureThatIsRetriedAfterAPauseAndLoggedOnce() {
    PrintStream err = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      receiver.status = 307;
      like(tally, List.of("ann"));
      awaitFailures(1);
      tally.clock().advance(Duration.ofSeconds(1));
      awaitFailures(2);
      receiver.status = 204;
      tally.clock().advance(Duration.ofMillis(1999));
      assertCallsStay(2);
      tally.clock().advance(Duration.ofMillis(1));
      awaitFailures(0);
    } finally {
      System.setErr(err);
    }

    assertThat(receiver.users()).containsExactly("ann");
    assertThat(receiver.calls).map(TestReceiver.Call::uri).containsOnly("/likes?token=hidden");
    assertThat(receiver.calls.stream().map(call -> call.headers().get("webhook-id")).distinct())
        .hasSize(1);
    assertThat(log.toString(UTF_8)).containsOnlyOnce("it answered 307").doesNotContain("hidden");
    assertThat(tally.send("GET", "/metrics", null).body())
        .contains("tally_webhook_failures_total{space=\"default\",webhook=\"0\"} 2")
        .doesNotContain("token=");
    assertThat(tally.send("GET", "/v1/spaces", null).body()).doesNotContain("whsec_", "token=");
  }

  @Test
  void aReceiverThatWasAwayForADayGetsAllButTheErased() {
    receiver.status = 503;
    like(tally, List.of("ann", "erased", "bob"));
    awaitFailures(1);
    tally.ok("DELETE", "/v1/users/erased");
    tally.restart();
    like(tally, List.of("cy"));

    receiver.status = 204;
    tally.clock().advance(Duration.ofDays(1));

    awaitUsers(receiver, List.of("ann", "bob", "cy"));
  }

  @Test
  void aNewWebhookBeginsAtThePresentAndOneThatHangsDelaysNoOther() {
    like(tally, List.of("ann"));
    awaitUsers(receiver, List.of("ann"));
    try (TestReceiver added = new TestReceiver()) {
      tally.config().mergeIn(settings(receiver, added));
      tally.restart();
      Promise<Void> gate = Promise.promise();
      receiver.gate = gate.future();

      like(tally, List.of("bob"));
      awaitUsers(added, List.of("bob"));
      like(tally, List.of("cy"));
      awaitUsers(added, List.of("bob", "cy"));

      gate.complete();
      awaitUsers(receiver, List.of("ann", "bob", "cy"));
    }
  }

  @Test
  void aRestoredPastIsNotSent() {
    String backup;
    try (TestTally source = TestTally.start(mode)) {
      source.clock().set(TestClock.START.minus(Duration.ofHours(1)));
      like(source, users("old", 250));
      backup = source.send("GET", "/v1/export", null).body();
    }
    tally.ok("POST", "/v1/restore", backup);

    like(tally, List.of("ann"));

    awaitUsers(receiver, List.of("ann"));
    assertThat(TestTally.objects(tally.get("/v1/likes?limit=1000"), "items")).hasSize(251);
  }

  @Test
  void aStoredWebhookHearsFromWhenItWasSetAndIsPausedInARestoredBackup() {
    String rules = settings(receiver).getJsonObject("spaces").getJsonObject("default").encode();
    try (TestTally source = TestTally.start(mode);
        TestTally copy = TestTally.start(mode)) {
      like(source, List.of("early"));
      assertThat(source.ok("PUT", "/v1/spaces/default", rules).encode())
          .contains("\"activeWebhooks\":1")
          .doesNotContain("hidden", "whsec_");
      like(source, List.of("first"));
      source.ok("PUT", "/v1/spaces/default", "{\"cooldown\":\"1h\"}");
      source.restart();
      like(source, List.of("second"));
      awaitUsers(receiver, List.of("first", "second"));

      source.ok("PUT", "/v1/spaces/default", "{\"webhooks\":null}");
      like(source, List.of("unheard"));
      source.ok("PUT", "/v1/spaces/default", rules);
      like(source, List.of("third"));
      awaitUsers(receiver, List.of("first", "second", "third"));

      copy.ok("POST", "/v1/restore", source.send("GET", "/v1/export", null).body());
      assertThat(copy.ok("PUT", "/v1/spaces/default", "{}").getInteger("pausedWebhooks"))
          .isEqualTo(1);
      like(copy, List.of("staging"));
      copy.ok("PUT", "/v1/spaces/default", rules);
      like(copy, List.of("resumed"));
      awaitUsers(receiver, List.of("first", "second", "third", "resumed"));
    }
  }

  @Test
  void aCopiedDataFolderPausesItsStoredWebhooks(@TempDir Path copy) throws IOException {
    assumeTrue(mode == Mode.EMBEDDED, "a copy of MongoDB is among the fault tests");
    tally.ok(
        "PUT",
        "/v1/spaces/made",
        settings(receiver).getJsonObject("spaces").getJsonObject("default").encode());
    try (Stream<Path> files = Files.list(Path.of(tally.config().getString("data")))) {
      for (Path file : files.filter(each -> each.toString().matches(".*\\.db(-wal)?")).toList()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }

    try (TestTally staging =
        TestTally.start(mode, JsonObject.of("data", copy.toString()).encode())) {
      assertThat(staging.get("/v1/spaces").encode()).contains("\"pausedWebhooks\":1");
    }
  }

  @Test
  void oneNodeSendsAtATimeAndAnotherGoesOnWhenItsLeaseEnds() {
    assumeTrue(mode == Mode.SERVERS);
    receiver.gate = Promise.promise().future();
    like(tally, List.of("ann"));
    awaitUsers(receiver, List.of("ann"));
    receiver.gate = Future.succeededFuture();
    try (TestTally other = tally.anotherNode()) {
      like(other, List.of("bob"));
      assertCallsStay(1);

      tally.clock().advance(Duration.ofSeconds(20));

      awaitUsers(receiver, List.of("ann", "ann", "bob"));
    }
  }

  @Test
  void twoNodesSendEachLikeOnce() {
    assumeTrue(mode == Mode.SERVERS);
    try (TestTally other = tally.anotherNode()) {
      for (int i = 0; i < 10; i++) {
        like(i % 2 == 0 ? tally : other, users(i + "-", 150));
      }
      awaitUsers(
          receiver,
          IntStream.range(0, 10).boxed().flatMap(i -> users(i + "-", 150).stream()).toList());
    }
  }

  private static JsonObject settings(TestReceiver... receivers) {
    List<JsonObject> webhooks =
        Stream.of(receivers)
            .map(each -> "http://site:hidden%40+@" + each.address() + "/likes?token=hidden")
            .map(url -> JsonObject.of("url", url, "secret", "whsec_" + base64(KEY)))
            .toList();
    return JsonObject.of(
        "spaces", JsonObject.of("default", JsonObject.of("webhooks", new JsonArray(webhooks))));
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static List<String> users(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  private static void like(TestTally node, List<String> users) {
    node.events(
        "default",
        users.stream()
            .map(user -> JsonObject.of("type", "like", "content", "7", "user", user))
            .toList());
    node.flush();
  }

  private static ConditionFactory await() {
    return Awaitility.await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(20));
  }

  private static void awaitUsers(TestReceiver at, List<String> users) {
    await().untilAsserted(() -> assertThat(at.users()).isEqualTo(users));
  }

  private void awaitFailures(int count) {
    await().untilAsserted(() -> assertThat(tally.metric(FAILING)).isEqualTo(count));
  }

  private void assertCallsStay(int count) {
    await().during(Duration.ofMillis(600)).until(() -> receiver.calls.size() == count);
  }
}
