package dev.tally.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.hash.Hashing;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RestoreTest {
  private static String backup;
  private static Map<String, Object> answers;
  private static long views;

  @BeforeAll
  static void export() {
    try (TestTally source = TestTally.start(Mode.EMBEDDED, Traffic.SETTINGS)) {
      Traffic.fill(source, 3);
      backup = BackupTest.export(source);
      answers = Traffic.answers(source);
      views = source.get("/v1/totals").getLong("views");
    }
  }

  @Test
  void aBadBackupIsRefusedWithItsCauseAndChangesNothing() {
    try (TestTally tally = TestTally.start(Mode.EMBEDDED, Traffic.SETTINGS)) {
      String lines = withoutEnd(backup);
      assertRefused(tally, "", 400, "cut short");
      assertRefused(tally, "user,content\n1,2\n", 400, "not a backup");
      assertRefused(
          tally, "{\"type\":\"backup\",\"format\":3,\"more\":1}\n", 400, "format 3, newer");
      assertRefused(tally, lines, 400, "end line is missing");
      assertRefused(tally, lines.substring(0, lines.length() - 9), 400, "cut short at line");
      assertRefused(tally, backup.replaceFirst("1200", "1201"), 400, "checksum");
      assertRefused(tally, backup + backup, 400, "follows the end");
      assertRefused(tally, lines + "x".repeat(2 * Restore.MAX_LINE_BYTES), 413, "a line must be");
      assertRefused(tally, backup.replace("\"url\"", "\"exact\""), 409, "spaces.pages.ids must be");
      // With a good checksum, as a script that edits backups would leave them.
      assertRefused(tally, sealed(lines.replace("\"pages\"", "\"a:b\"")), 400, "a space's name");
      assertRefused(tally, sealed(lines.replace("2026-12-30", "+12026-12-30")), 400, "date must");
      assertRefused(tally, sealed(lines.replace("\"u1\"", "\"\\u0000\"")), 400, "user must");
      assertRefused(tally, sealed(lines.replace("\"board\"", "null")), 400, "not a whole line");
      assertRefused(tally, sealed(lines.replace(":1200", ":null")), 400, "not a whole line");
      assertRefused(tally, sealed(lines.replace("\"since\"", "\"at\"")), 400, "not a whole line");
      assertRefused(
          tally, sealed(lines.replace("\"carried\":", "\"carried\":-")), 400, "carried must");

      Random random = new Random(7);
      for (int i = 0; i < 100; i++) {
        StringBuilder damaged = new StringBuilder(backup);
        int at = random.nextInt(lines.length());
        damaged.replace(
            at,
            at + random.nextInt(3),
            List.of("\"", "\n", "-9", "null", "[", "é").get(i % 6) + "}{".charAt(i % 2));
        assertThat(tally.send("POST", "/v1/restore", damaged.toString()).statusCode())
            .as("damage %d", i)
            .isEqualTo(damaged.toString().equals(backup) ? 200 : 400);
      }

      assertThat(tally.get("/v1/check").getInteger("contents")).isZero();
      tally.ok("POST", "/v1/restore", backup.strip());
      assertThat(Traffic.answers(tally)).isEqualTo(answers);
    }
  }

  @Test
  void aBackupWithWindowsLineEndsIsRestored() {
    try (TestTally tally = TestTally.start(Mode.EMBEDDED, Traffic.SETTINGS)) {
      assertThat(tally.send("POST", "/v1/restore", backup.replace("\n", "\r\n")).statusCode())
          .isEqualTo(200);
      assertThat(tally.get("/v1/totals").getLong("views")).isEqualTo(views);
    }
  }

  @Test
  void aStoreWithOtherDataInAnySpaceIsRefused() {
    try (TestTally tally = TestTally.start(Mode.EMBEDDED, Traffic.SETTINGS)) {
      tally.config().getJsonObject("spaces").put("more", new JsonObject());
      tally.restart();
      tally.ok("POST", "/v1/contents/a/views?space=more");
      assertRefused(tally, backup, 409, "space more holds other data");
      tally.ok("POST", "/v1/contents/a/views");
      assertRefused(tally, backup, 409, "space default holds other data");
      assertThat(tally.get("/v1/totals").getInteger("views")).isEqualTo(1);
      assertThat(tally.get("/v1/totals?space=pages").getInteger("views")).isZero();
    }
  }

  @Test
  void anInterruptedUploadCanBeRepeatedAndEveryNodeThenAnswersFromIt() throws IOException {
    try (TestTally tally = TestTally.start(Mode.SERVERS, Traffic.SETTINGS);
        TestTally other = tally.anotherNode()) {
      assertThat(Traffic.answers(other)).isNotEqualTo(answers);
      try (Exchange upload = new Exchange(tally, "POST /v1/restore", backup)) {
        upload.send(withoutEnd(backup));
      }

      JsonObject restored = tally.ok("POST", "/v1/restore", backup);

      assertThat(Traffic.answers(other)).isEqualTo(answers);
      assertThat(other.ok("POST", "/v1/restore", backup)).isEqualTo(restored);
      other.ok("POST", "/v1/contents/a/views");
      assertThat(tally.get("/v1/totals").getLong("views")).isEqualTo(views + 1);
      assertRefused(tally, backup, 409, "holds other data");
    }
  }

  @Test
  void aRestoreThatStopsHalfAppliedTakesNoWritesAndIsFinishedByTheNextStart()
      throws IOException, SQLException {
    try (TestTally tally = TestTally.start(Mode.EMBEDDED, Traffic.SETTINGS)) {
      RawStores stores = new RawStores(tally);
      stores.sql(
          "CREATE TRIGGER broken BEFORE INSERT ON likes WHEN new.space = 'pages' BEGIN SELECT RAISE(ABORT, 'broken'); END");
      try (Exchange upload = new Exchange(tally, "POST /v1/restore", backup)) {
        upload.send(backup);
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> tally.get("/v1/totals").getLong("views") == views);
        assertThat(tally.send("POST", "/v1/contents/a/views?space=pages", null).statusCode())
            .isEqualTo(503);
      }
      stores.sql("DROP TRIGGER broken");
      tally.restart();

      assertThat(Traffic.answers(tally)).isEqualTo(answers);
      tally.ok("POST", "/v1/restore", backup);
      assertThat(Traffic.answers(tally)).isEqualTo(answers);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWriteDuringTheUploadIsKeptAndTheRestoreRefused(Mode mode) throws IOException, SQLException {
    try (TestTally tally = TestTally.start(mode, Traffic.SETTINGS);
        Exchange upload = new Exchange(tally, "POST /v1/restore", backup)) {
      String lines = withoutEnd(backup);
      upload.send(lines);
      RawStores stores = new RawStores(tally);
      await().atMost(Duration.ofMinutes(1)).until(() -> isStaged(stores));
      tally.ok("PUT", "/v1/contents/a/likes/live");

      upload.send(backup.substring(lines.length()));

      assertThat(upload.statusLine()).contains("409");
      assertThat(upload.rest()).contains("was written to during the restore");
      assertThat(tally.get("/v1/totals").getInteger("likes")).isEqualTo(1);
      assertThat(isStaged(stores)).isFalse();
    }
  }

  /** Rounds move the first write towards the commit. {@code -Drounds} sets how many. */
  @ParameterizedTest
  @EnumSource
  void noWriteThatRacesTheCommitIsLost(Mode mode) throws IOException {
    Duration pause = Duration.ofMillis(mode == Mode.SERVERS ? 150 : 40);
    for (int round = 0; round < Integer.getInteger("rounds", 2); round++) {
      try (TestTally tally = TestTally.start(mode, Traffic.SETTINGS);
          TestTally other = mode == Mode.SERVERS ? tally.anotherNode() : null) {
        TestTally writer = other != null ? other : tally;
        CompletableFuture<Integer> restore =
            CompletableFuture.supplyAsync(
                () -> tally.send("POST", "/v1/restore", backup).statusCode());
        LockSupport.parkNanos(pause.toNanos());
        List<Integer> statuses = new ArrayList<>();
        while (!restore.isDone() || statuses.isEmpty()) {
          statuses.add(
              writer.send("PUT", "/v1/contents/live/likes/" + statuses.size(), null).statusCode());
        }

        assertThat(restore.join()).isIn(200, 409);
        pause = pause.multipliedBy(restore.join() == 200 ? 3 : 5).dividedBy(4);
        assertThat(statuses).isSubsetOf(200, 503);
        for (int user = 0; user < statuses.size(); user++) {
          boolean liked = tally.get("/v1/contents/live?user=" + user).getBoolean("liked");
          assertThat(liked || statuses.get(user) == 503)
              .as("round %d, like %d", round, user)
              .isTrue();
        }
        if (restore.join() == 200) {
          assertThat(writer.get("/v1/totals").getLong("views")).isEqualTo(views);
        }
        assertThat(writer.get("/v1/check").getInteger("mismatches")).isZero();
      }
    }
  }

  private static boolean isStaged(RawStores stores) throws SQLException {
    return stores.records(List.of()).stream()
        .anyMatch(record -> record.matches("(?s)\\S+ chunks \\S*default.*"));
  }

  private static String withoutEnd(String text) {
    return text.substring(0, text.lastIndexOf("{\"type\":\"end\""));
  }

  private static String sealed(String lines) {
    String sha256 = Hashing.sha256().hashString(lines, UTF_8).toString();
    return lines
        + JsonObject.of(
            "type", "end", "spaces", 2, "rows", lines.lines().count() - 3, "sha256", sha256);
  }

  private static void assertRefused(TestTally tally, String body, int status, String detail) {
    HttpResponse<String> answer = tally.send("POST", "/v1/restore", body);
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
    assertThat(new JsonObject(answer.body()).getString("detail")).contains(detail);
  }
}
