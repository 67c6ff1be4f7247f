package dev.tally.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The store is larger than a socket's buffers, so a reader that stalls stalls the export. */
class ExportTest {
  private static TestTally tally;

  @BeforeAll
  static void start() {
    tally = TestTally.start(Mode.EMBEDDED);
    tally.events("default", Traffic.likes(Snapshot.PAGE * 2, 1000));
  }

  @AfterAll
  static void stop() {
    tally.close();
  }

  @Test
  void writesGoOnDuringAnExportAndStayOutOfIt() throws IOException {
    try (Exchange export = stalled()) {
      assertThat(tally.ok("PUT", "/v1/contents/during/likes/u").getInteger("likes")).isEqualTo(1);
      CompletableFuture<Void> flushed = CompletableFuture.runAsync(tally::flush);
      assertThat(tally.get("/v1/contents/during").getInteger("likes")).isEqualTo(1);

      String backup = export.rest();

      assertThat(backup.contains("\"type\":\"end\"")).isTrue();
      assertThat(backup.contains("during")).isFalse();
      flushed.join();
    }
  }

  @Test
  void aReaderThatGoesAwayReleasesTheLease() throws IOException {
    stalled().close();
    tally.ok("PUT", "/v1/contents/gone/likes/u");

    // The clock stands still, so the lease would never lapse.
    tally.flush();
  }

  @Test
  void anExportWhoseLeaseLapsedBreaksOffWithoutAnEnd() throws IOException {
    try (Exchange export = stalled()) {
      tally.ok("PUT", "/v1/contents/lapsed/likes/u");
      CompletableFuture<Void> flushed = CompletableFuture.runAsync(tally::flush);
      // A renewal may come between the clock's move and the flush.
      await()
          .atMost(Duration.ofSeconds(25))
          .until(
              () -> {
                tally.clock().advance(Duration.ofMinutes(1));
                return flushed.isDone();
              });

      assertThat(export.rest().contains("\"type\":\"end\"")).isFalse();
    }
  }

  @Test
  void aSpaceThatIsNoLongerDeclaredIsExportedAndRestored() {
    try (TestTally source =
            TestTally.start(Mode.EMBEDDED, "{\"spaces\":{\"old\":{\"ids\":\"url\"}}}");
        TestTally target = TestTally.start(Mode.EMBEDDED)) {
      source.ok("PUT", "/v1/contents/%2Fa/likes/u?space=old");
      Object declared = source.config().remove("spaces");
      source.restart();

      target.ok("POST", "/v1/restore", BackupTest.export(source));

      assertThat(target.get("/v1/check"))
          .isEqualTo(JsonObject.of("type", "end", "contents", 1, "mismatches", 0));
      target.config().put("spaces", declared);
      target.restart();
      assertThat(target.get("/v1/contents/%2Fa?space=old&user=u").getBoolean("liked")).isTrue();
    }
  }

  private static Exchange stalled() throws IOException {
    Exchange export = new Exchange(tally, "GET /v1/export", "");
    assertThat(export.statusLine()).contains("200");
    // A space is written only once its lease is held.
    export.skipPast("\"type\":\"space\"");
    return export;
  }
}
