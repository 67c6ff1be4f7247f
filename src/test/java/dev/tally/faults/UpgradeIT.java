package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.tally.testing.Folders;
import dev.tally.testing.Mode;
import dev.tally.testing.MongoProcess;
import dev.tally.testing.Programs;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.Release;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Today's jar on what the jar of version 0.1.0 really wrote. */
class UpgradeIT extends Rig {
  private static final String ORIGIN = "https://blog.example";
  private static final String SPACES =
      "{spaces: {default: {ids: url, kinds: [like, star], origins: ['"
          + ORIGIN
          + "']}, once: {cooldown: once}%s}}";

  private final Path release = Release.jar();
  private TallyProcess node;
  private MongoProcess mongo;

  @ParameterizedTest
  @EnumSource
  void whatAKilledReleaseAcknowledgedIsKeptAndMended(Mode mode) throws SQLException {
    startRelease(mode);
    String token = asBrowser("POST /public/token", "").getString("token");
    asBrowser("PUT /public/like?id=/plain", token);
    writeHistory();
    String cursor = get("/v1/changes").getString("next");
    call("POST /v1/contents/%2Fplain/views?key=unflushed");
    call("PUT /v1/contents/%2Fplain/likes/unflushed");
    // It dies with a record pinned and half applied, and with more events behind that.
    refuseDays(mode, true);
    assertThat(caller.call(node, "POST /v1/flush?space=default").status()).isEqualTo(503);
    call("PUT /v1/contents/-/likes/dee?id=/a?ref=unflushed");
    call("PUT /v1/contents/%2Fplain/likes/ann?space=gone");

    node.kill();
    refuseDays(mode, false);
    write(node, "tally.yaml", SPACES.formatted(""));
    node.jar(TallyProcess.JAR).start();

    assertThat(node.log()).contains("Space default: upgraded to format 2", "Space gone: upgraded");
    assertMended(1);
    assertThat(counts("/plain")).containsExactly(2L, 2L);
    assertThat(call("POST /v1/contents/%2Fplain/views?user=ann").getString("reason"))
        .isEqualTo("cooldown");
    assertThat(call("POST /v1/contents/%2Fplain/views?key=unflushed").getString("reason"))
        .isEqualTo("duplicate");
    assertThat(call("PUT /v1/contents/%2Fother/likes/bo?key=flushed").getBoolean("changed"))
        .isFalse();
    assertThat(asBrowser("PUT /public/like?id=/plain", token).getBoolean("changed")).isFalse();
    JsonObject changes = get("/v1/changes?cursor=" + cursor);
    assertThat(changes.containsKey("restarted")).isFalse();
    assertThat(Caller.objects(changes, "items"))
        .extracting(item -> item.getString("id"))
        .contains("/a", "/a?ref=news", "/plain", "/low")
        .doesNotContain("/untouched");
    assertThat(caller.insist(node, "GET /v1/export").body()).contains("\"name\":\"gone\"");
    if (mode == Mode.EMBEDDED) {
      assertThat(Folders.text(node.folder().resolve("data")).contains("spammer")).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBackupOfTheReleaseIsRestoredAndMended(Mode mode) {
    startRelease(Mode.EMBEDDED);
    writeHistory();
    String backup = caller.insist(node, "GET /v1/export").body();
    String cursor = get("/v1/changes").getString("next");
    node.kill();
    start(configure(mode));

    Reply restored = caller.insist(node, "POST /v1/restore", backup);

    assertThat(caller.insist(node, "POST /v1/restore", backup).body()).isEqualTo(restored.body());
    assertThat(get("/v1/changes?cursor=" + cursor).containsKey("restarted")).isFalse();
    assertMended(0);
  }

  @ParameterizedTest
  @EnumSource
  void anUpgradeThatIsKilledGoesOnAtTheNextStart(Mode mode) {
    int pages = Form.pick(1500, 50_000);
    startRelease(mode);
    List<JsonObject> events = new ArrayList<>();
    for (int page = 0; page < pages; page++) {
      for (String id : List.of("/" + page + "?srsltid=x", "/" + page + "?gad_source=1")) {
        events.add(JsonObject.of("type", "view", "content", id));
        events.add(JsonObject.of("type", "like", "content", id, "user", "ann"));
      }
      events.add(JsonObject.of("type", "like", "content", "/0?ref=viral", "user", page));
    }
    Lists.partition(events, 5000)
        .forEach(
            some -> caller.insist(node, "POST /v1/events", JsonObject.of("events", some).encode()));
    node.kill();

    node.jar(TallyProcess.JAR);
    int kills = 0;
    for (int millis = 100; !node.log().contains("default: upgraded"); millis *= 3, kills++) {
      int logged = node.log().length();
      node.launch();
      eventually(() -> node.log().substring(logged).matches("(?s).*(default: upgrad|listens).*"));
      pause(millis);
      node.kill();
      if (node.log().substring(logged).contains("listens")) {
        break;
      }
    }
    node.start();

    assertThat(kills).isGreaterThan(1);
    JsonObject totals = get("/v1/totals");
    assertThat(List.of(totals.getLong("views"), totals.getLong("likes")))
        .containsExactly(2L * pages, 2L * pages);
    assertThat(counts("/0")).containsExactly(2L, pages + 1L);
    assertThat(Caller.objects(get("/v1/top?by=views&limit=1000"), "items"))
        .hasSize(1000)
        .allMatch(item -> item.getLong("count") == 2);
    assertThat(get("/v1/check").getInteger("mismatches")).isZero();
  }

  @Test
  void aReleasedNodeThatStillRunsIsFencedOffAndLosesNothing() {
    RedisProcess redis = redis();
    mongo = mongod();
    TallyProcess old = start(node(redis, mongo).jar(release));
    TallyProcess upgraded = node(redis, mongo);
    try (Load load = new Load(caller, List.of(upgraded, old), List.of("default"))) {
      load.awaitProgress();

      upgraded.start();

      load.awaitProgress();
      assertThat(caller.call(old, "POST /v1/contents/late/views").status()).isEqualTo(503);
      eventually(() -> caller.call(old, "GET /v1/totals").body().contains("\"stale\":true"));
      load.losing(() -> redis.call("FLUSHALL"));
      load.awaitProgress();
      assertThat(caller.call(old, "POST /v1/contents/late/views").status()).isEqualTo(503);
      old.kill();
      assertThat(refusalOf(old)).contains("the store has format 2");
      old.jar(TallyProcess.JAR).start();
      load.finishAndAudit();
    }
  }

  private TallyProcess configure(Mode mode) {
    mongo = mode == Mode.EMBEDDED ? null : mongod();
    node = mode == Mode.EMBEDDED ? node() : node(redis(), mongo);
    return node.set("TALLY_FLUSH_INTERVAL", "1h")
        .set("TALLY_CONFIG", write(node, "tally.yaml", SPACES.formatted(", gone: {}")).toString());
  }

  private void refuseDays(Mode mode, boolean refuse) throws SQLException {
    if (mode == Mode.SERVERS) {
      JsonObject validator = refuse ? JsonObject.of("never", 1) : new JsonObject();
      client(mongo, "tally")
          .runCommand("collMod", JsonObject.of("collMod", "days", "validator", validator))
          .await();
      return;
    }
    try (Connection store =
            DriverManager.getConnection("jdbc:sqlite:" + node.folder().resolve("data/store.db"));
        Statement sql = store.createStatement()) {
      sql.executeUpdate(
          refuse
              ? "CREATE TRIGGER refuse BEFORE UPDATE ON days BEGIN SELECT RAISE(ABORT, 'no'); END"
              : "DROP TRIGGER refuse");
    }
  }

  private void startRelease(Mode mode) {
    configure(mode).jar(release).start();
  }

  /** Ordinary use, and the wrong numbers that it led to. All of it ends up flushed. */
  private void writeHistory() {
    call("POST /v1/contents/%2Fplain/views?user=ann&key=flushed");
    call("POST /v1/contents/%2Funtouched/views?at=2026-01-01T00:00:00Z");
    call("POST /v1/contents/x/views?user=ann&space=once");
    call("PUT /v1/contents/%2Fspammed/likes/spammer?at=2026-03-01T12:00:00Z");
    for (String id : List.of("/a", "/a?ref=news", "/a?srsltid=1")) {
      call("POST /v1/contents/-/views?id=" + id);
      call("PUT /v1/contents/-/likes/ann?id=" + id);
      call("PUT /v1/contents/-/likes/" + id.length() + "?kind=star&id=" + id);
      caller.insist(
          node,
          "PUT /v1/contents/-/tags?id=" + id,
          "{\"tags\":[\"all\",\"t" + id.length() + "\"]}");
    }
    List.of("1", "2", "3").forEach(user -> call("PUT /v1/contents/%2Flow/likes/" + user));
    caller.insist(node, "PUT /v1/contents/%2Flow/baseline", "{\"likes\":1,\"total\":true}");
    List.of("1", "2").forEach(user -> call("DELETE /v1/contents/%2Flow/likes/" + user));
    for (String id : List.of("%2Fzero", "%2Fnil")) {
      IntStream.range(0, 4)
          .forEach(i -> call("POST /v1/contents/" + id + "/views?at=2026-03-01T12:00:00Z"));
      caller.insist(node, "PUT /v1/contents/" + id + "/baseline", "{\"views\":0,\"total\":true}");
      caller.insist(
          node,
          "PUT /v1/contents/" + id + "/baseline",
          "{\"views\":0,\"total\":true,\"date\":\"2026-03-01\"}");
    }
    caller.insist(node, "POST /v1/imports/log", "{\"lines\":7,\"digest\":\"d\",\"events\":[]}");
    caller.insist(node, "POST /v1/flush");
    assertThat(counts("/low")).containsExactly(0L, -1L);
    assertThat(get("/v1/totals").getLong("views")).isEqualTo(-3);
  }

  /**
   * @param later how many views of one page, and likers of another, came after the history
   */
  private void assertMended(long later) {
    JsonObject merged = get("/v1/contents/%2Fa");
    assertThat(counts("/a")).containsExactly(3L, 1 + later);
    assertThat(merged.getJsonObject("kinds").getJsonObject("star").getLong("count")).isEqualTo(3);
    assertThat(merged.getJsonArray("tags")).containsExactlyInAnyOrder("all", "t2", "t11", "t12");
    assertThat(Caller.objects(get("/v1/top?by=views&tag=all"), "items")).hasSize(1);
    if (Files.exists(node.folder().resolve("data"))) {
      assertThat(
              node.folder()
                  .resolve("data")
                  .toFile()
                  .listFiles((folder, name) -> name.contains(".db")))
          .allSatisfy(
              file ->
                  assertThat(Files.getPosixFilePermissions(file.toPath()))
                      .as("%s", file)
                      .hasSize(2));
    }
    JsonObject ofTag = get("/v1/totals?tag=all");
    assertThat(List.of(ofTag.getLong("contents"), ofTag.getLong("views")))
        .containsExactly(1L, merged.getLong("views"));
    assertThat(Caller.objects(get("/v1/trending?tag=all"), "items")).hasSize(1);
    assertThat(counts("/low")).containsExactly(0L, 1L);
    assertThat(counts("/zero")).containsExactly(0L, 0L);
    assertThat(get("/v1/totals").getLong("views")).isEqualTo(5 + later);
    assertThat(call("POST /v1/contents/x/views?user=ann&space=once").getBoolean("counted"))
        .isFalse();
    assertThat(get("/v1/imports/log").getLong("lines")).isEqualTo(7);
    assertThat(Instant.parse(get("/v1/imports/format-1").getString("digest"))).isInThePast();

    String thatWeek = "/v1/top?from=2026-02-27&to=2026-03-05";
    assertThat(Caller.objects(get(thatWeek), "items")).hasSize(1);
    caller.insist(node, "DELETE /v1/users/spammer");
    assertThat(Caller.objects(get(thatWeek), "items")).isEmpty();
    assertThat(get("/v1/check").getInteger("mismatches")).isZero();
  }

  /** Views and likes. */
  private List<Long> counts(String id) {
    JsonObject content = get("/v1/contents/-?id=" + id);
    return List.of(content.getLong("views"), content.getLong("likes"));
  }

  private JsonObject get(String path) {
    return call("GET " + path);
  }

  private JsonObject call(String request) {
    return caller.insist(node, request).json();
  }

  private JsonObject asBrowser(String request, String token) {
    List<String> parts = Splitter.on(' ').splitToList(request);
    return new JsonObject(
        Programs.run(
            Programs.require("curl"),
            "-sf",
            "-X",
            parts.get(0),
            "-H",
            "Origin: " + ORIGIN,
            "-H",
            "Authorization: Bearer " + token,
            node.url() + parts.get(1)));
  }
}
