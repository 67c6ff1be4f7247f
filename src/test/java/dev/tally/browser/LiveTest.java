package dev.tally.browser;

import static dev.tally.browser.Visitor.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LiveTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final List<Socket> sockets = new ArrayList<>();
  private TestTally tally;

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    if (tally != null) {
      tally.close();
    }
  }

  @Test
  void eachContentComesAtOnceAndThenWhenItChanges() throws IOException {
    tally = Visitor.start(Mode.EMBEDDED, "{}");
    tally.ok("POST", "/v1/contents/-/views?id=/a");
    BufferedReader stream = open("/v1/live?id=/a/&id=/b&id=/a");
    assertThat(next(stream)).isEqualTo(json("{'id':'/a','likes':0,'views':1,'visitors':0}"));
    assertThat(next(stream)).isEqualTo(json("{'id':'/b','likes':0,'views':0,'visitors':0}"));
    tally.ok("PUT", "/v1/contents/-/likes/alice?id=/b");
    assertThat(next(stream)).isEqualTo(json("{'id':'/b','likes':1,'views':0,'visitors':0}"));
    tally.ok("DELETE", "/v1/contents/-?id=/a");
    assertThat(next(stream)).isEqualTo(json("{'id':'/a','likes':0,'views':0,'visitors':0}"));
  }

  @Test
  void aWriteOnOneNodeReachesASubscriberOfAnother() throws IOException {
    tally = Visitor.start(Mode.SERVERS, "{}");
    try (TestTally other = tally.anotherNode()) {
      BufferedReader stream = open("/public/live?id=/a");
      assertThat(next(stream).getLong("likes")).isZero();
      other.ok("PUT", "/v1/contents/-/likes/alice?id=/a");
      assertThat(next(stream).getLong("likes")).isEqualTo(1);
    }
  }

  /** A slow machine only makes the bound looser. */
  @Test
  void aBusyContentIsSentAtMostFourTimesASecond() throws IOException {
    tally = Visitor.start(Mode.EMBEDDED, "{}");
    long began = System.nanoTime();
    BufferedReader stream = open("/v1/live?id=/a");
    for (int i = 0; i < 300; i++) {
      tally.ok("POST", "/v1/contents/-/views?id=/a");
    }
    long changes = 0;
    while (next(stream).getLong("views") < 300) {
      changes++;
    }
    assertThat(changes).isLessThanOrEqualTo(1 + (System.nanoTime() - began) / 250_000_000);
  }

  @Test
  void aQuietStreamGetsHeartbeatsAndEndsWhenTheNodeStops() throws IOException {
    tally = Visitor.start(Mode.EMBEDDED, "{}");
    BufferedReader stream = open("/v1/live?id=/a");
    next(stream);
    tally.clock().advance(Duration.ofSeconds(20));
    assertThat(stream.lines().anyMatch(":"::equals)).isTrue();
    tally.restart();
    assertThat(stream.lines()).as("the last chunk").contains("0");
  }

  @Test
  void aStreamNeedsAKeyAndAtMostTwoHundredIds() {
    tally = Visitor.start(Mode.EMBEDDED, "{}");
    Visitor visitor = new Visitor(tally);
    visitor.refused("GET", "/v1/live?id=a", 401, "key");
    visitor.holding(TestTally.KEY).refused("GET", "/v1/live", 400, "id");
    visitor.refused("GET", "/public/live?" + ids(201), 400, "at most 200");
    assertThat(tally.metric("tally_live_ids")).isZero();
  }

  @Test
  void streamsAreBoundedForAnAddressAndANodeAndFreedWhenClientsLeave() throws IOException {
    tally = Visitor.start(Mode.EMBEDDED, "{'limits':{'liveIds':200}}");
    Visitor visitor = new Visitor(tally);
    open("/public/live?" + ids(200));
    visitor.refused("GET", "/public/live?id=a", 429, "liveIds");
    for (int watched = 200; watched < LiveCounts.MAX_WATCHED_IDS; watched += 200) {
      open("/v1/live?" + ids(200));
    }
    visitor.from("203.0.113.1").refused("GET", "/public/live?id=a", 503, "at most 50000 ids");

    for (Socket socket : sockets) {
      socket.close();
    }
    await().atMost(PATIENCE).until(() -> tally.metric("tally_live_ids") == 0);
    assertThat(next(open("/public/live?" + ids(200))).getString("id")).isEqualTo("/0");
  }

  @Test
  void aClientThatStopsReadingIsDroppedAndHoldsUpNobody() throws IOException {
    tally = Visitor.start(Mode.EMBEDDED, "{}");
    // Large events, to fill the sockets' buffers in a few rounds.
    JsonObject tags =
        JsonObject.of("tags", IntStream.range(10, 26).mapToObj(i -> ("" + i).repeat(64)).toList());
    List<JsonObject> views = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      tally.ok("PUT", "/v1/contents/-/tags?id=/" + i, tags.encode());
      views.add(JsonObject.of("type", "view", "content", "/" + i));
    }
    open("/v1/live?" + ids(200));
    BufferedReader attentive = open("/v1/live?id=/0");
    long count = next(attentive).getLong("views");
    while (tally.metric("tally_live_ids") > 1) {
      assertThat(count).as("rounds with the stalled client still there").isLessThan(60);
      tally.events("default", views);
      assertThat(next(attentive).getLong("views")).isEqualTo(++count);
      tally.clock().advance(Duration.ofSeconds(10));
    }
    assertThat(tally.metric("tally_live_ids")).isEqualTo(1);
  }

  private static String ids(int count) {
    return IntStream.range(0, count).mapToObj(i -> "id=/" + i).collect(Collectors.joining("&"));
  }

  /** A bare socket, which reads only when the test does. */
  private BufferedReader open(String path) throws IOException {
    URI url = URI.create(tally.url());
    Socket socket = new Socket();
    sockets.add(socket);
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout((int) PATIENCE.toMillis());
    socket.connect(new InetSocketAddress(url.getHost(), url.getPort()));
    String request = "GET %s HTTP/1.1\r\nHost: tally\r\nAuthorization: Bearer %s\r\n\r\n";
    socket.getOutputStream().write(request.formatted(path, TestTally.KEY).getBytes(UTF_8));
    BufferedReader stream =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    assertThat(stream.lines().takeWhile(line -> !line.isEmpty()))
        .contains("HTTP/1.1 200 OK", "content-type: text/event-stream");
    return stream;
  }

  private static JsonObject next(BufferedReader stream) {
    String event =
        stream.lines().filter(line -> line.startsWith("data: ")).findFirst().orElseThrow();
    return new JsonObject(event.substring("data: ".length()));
  }
}
