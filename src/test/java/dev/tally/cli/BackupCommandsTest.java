package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupCommandsTest {
  @TempDir Path folder;
  private final TestTally tally = TestTally.start(Mode.EMBEDDED);

  @AfterEach
  void stop() {
    tally.close();
  }

  @Test
  void anExportMovesCountsAndTheMemoryOfImportsToTheOtherMode() throws IOException {
    Path views = Files.writeString(folder.resolve("views.csv"), "path\n글\n글\n");
    Path backup = folder.resolve("backup.jsonl.gz");
    Run.against(tally, "import", "views", views).succeeds();
    tally.ok("PUT", "/v1/contents/77/likes/10");

    Run.against(tally, "export", backup, "--space", "default").failsWith("--space does not apply");
    Run.against(tally, "export", backup).succeeds("Wrote");

    assertThat(Files.getPosixFilePermissions(backup))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    try (TestTally other = TestTally.start(Mode.SERVERS)) {
      Run.against(other, "import", "backup", backup).succeeds("Restored");
      Run.against(other, "import", "views", views).succeeds("0 applied");
      assertThat(other.get("/v1/totals")).isEqualTo(tally.get("/v1/totals"));
      Run.against(other, "check").succeeds("2 contents checked, 0 mismatches");
    }
  }

  @Test
  void aRefusalIsToldEvenIfItComesLongBeforeTheEndOfTheFile() throws IOException {
    Path backup = folder.resolve("backup.jsonl");
    tally.ok("PUT", "/v1/contents/77/likes/10");
    Run.against(tally, "export", backup).succeeds();
    Files.writeString(backup, Files.readString(backup).repeat(30_000));

    try (TestTally other = TestTally.start(Mode.EMBEDDED)) {
      other.ok("PUT", "/v1/contents/1/likes/2");
      Run.against(other, "import", "backup", backup).failsWith("holds");
    }
  }

  @Test
  void anExportThatBreaksOffLeavesTheOldFileAsItWas() throws IOException {
    Path backup = Files.writeString(folder.resolve("backup.jsonl"), "old");
    Run.of("export", backup, "--key", "k", "--url", answering("{\"type\":\"content\"}\n"))
        .failsWith("broke off");
    assertThat(folder.toFile().list()).containsExactly("backup.jsonl");
    assertThat(backup).hasContent("old");
    Run.against(tally, "export", folder.resolve("none/backup")).failsWith("folder is missing");
  }

  @Test
  void aCheckListsMismatchesAndFails() {
    String url =
        answering(
            """
            {"type":"mismatch","space":"default","id":"77","detail":"3 likes, 2 likers"}
            {"type":"end","contents":5,"mismatches":1}
            """);
    Run run = Run.of("check", "--key", "k", "--url", url);
    run.failsWith("5 contents checked, 1 mismatch");
    assertThat(run.out()).contains("default \"77\": 3 likes, 2 likers");
  }

  /** A server that gives what a sound service would not. */
  private String answering(String body) {
    HttpServer server =
        tally
            .vertx()
            .createHttpServer()
            .requestHandler(request -> request.response().end(Buffer.buffer(body.getBytes(UTF_8))))
            .listen(0, "127.0.0.1")
            .await();
    return "http://127.0.0.1:" + server.actualPort();
  }
}
