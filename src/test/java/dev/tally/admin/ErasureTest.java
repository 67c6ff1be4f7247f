package dev.tally.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Folders;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ErasureTest {
  private static final List<String> SPACES = List.of("erasure-a", "erasure-b");
  private static final String SETTINGS =
      """
      {"spaces": {"erasure-a": {"kinds": ["like", "star"]}, "erasure-b": {"cooldown": "once"}}}
      """;

  @ParameterizedTest
  @EnumSource
  void noLiveRecordHoldsAnErasedUser(Mode mode) throws SQLException {
    try (TestTally tally = TestTally.start(mode, SETTINGS)) {
      RawStores stores = new RawStores(tally);
      act(tally, "flushed");
      tally.flush();
      act(tally, "unflushed");
      assertThat(holding(stores, "leaver"))
          .anyMatch(record -> record.matches("(?s)(store.db|mongo) likes .*"))
          .anyMatch(record -> record.matches("(?s)(journal.db|redis) .*"));

      tally.ok("DELETE", "/v1/users/leaver");

      assertThat(holding(stores, "leaver")).isEmpty();
      assertThat(holding(stores, "stayer")).isNotEmpty();
      assertThat(BackupTest.export(tally)).doesNotContain("leaver").contains("stayer");
      assertThat(tally.get("/v1/check").getInteger("mismatches")).isZero();
    }
  }

  /** Enough likes, over enough flushes, that SQLite has rearranged many pages. */
  @Test
  void noFileOfTheDataFolderHoldsAnErasedUser() throws SQLException {
    try (TestTally tally = TestTally.start(Mode.EMBEDDED)) {
      Random random = new Random(1);
      for (int flush = 0; flush < 40; flush++) {
        tally.events(
            "default",
            Stream.generate(
                    () ->
                        JsonObject.of(
                            "type",
                            random.nextInt(5) == 0 ? "unlike" : "like",
                            "content",
                            random.nextInt(100),
                            "user",
                            "user-" + random.nextInt(400) + "-"))
                .limit(1000)
                .toList());
        tally.flush();
      }
      List<String> leavers = IntStream.range(0, 100).mapToObj(i -> "user-" + 4 * i + "-").toList();
      Path folder = Path.of(tally.config().getString("data"));
      assertThat(Folders.text(folder)).contains(leavers);

      leavers.parallelStream().forEach(user -> tally.ok("DELETE", "/v1/users/" + user));

      String text = Folders.text(folder);
      assertThat(leavers).noneMatch(text::contains);
      assertThat(text.contains("user-1-")).isTrue();
      assertThat(new RawStores(tally).faultsOfFiles()).containsOnly("ok");
      assertThat(tally.get("/v1/check").getInteger("mismatches")).isZero();
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void onlyItsOwnerCanReadTheDataFoldersDatabases() throws IOException {
    try (TestTally tally = TestTally.start(Mode.EMBEDDED);
        Stream<Path> files = Files.list(Path.of(tally.config().getString("data")))) {
      List<Path> databases = files.filter(file -> file.toString().contains(".db")).toList();
      assertThat(databases).hasSize(6);
      for (Path file : databases) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .as("%s", file)
            .isEqualTo("rw-------");
      }
    }
  }

  private static void act(TestTally tally, String content) {
    String path = "/v1/contents/" + content;
    for (String user : List.of("leaver", "stayer")) {
      for (String space : SPACES) {
        tally.ok(
            "PUT",
            path + "/likes/" + user + "?space=" + space,
            null,
            "Idempotency-Key",
            user + content);
        tally.ok("DELETE", path + "-other/likes/" + user + "?space=" + space);
        tally.ok("POST", path + "/views?user=" + user + "&space=" + space);
      }
      tally.ok("PUT", path + "/likes/" + user + "?space=erasure-a&kind=star");
    }
  }

  private static List<String> holding(RawStores stores, String user) throws SQLException {
    return stores.records(SPACES).stream().filter(record -> record.contains(user)).toList();
  }
}
