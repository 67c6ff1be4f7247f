package dev.tally.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A follower of the changes, and a store that goes back. */
class RestartedChangesTest {
  private static final String SETTINGS = "{\"spaces\":{\"other\":{}}}";

  @ParameterizedTest
  @EnumSource
  void aCursorOutlastsRestartsButBelongsToItsSpace(Mode mode) {
    try (TestTally tally = TestTally.start(mode, SETTINGS)) {
      String cursor = viewAndFollow(tally, "a", "").getString("next");
      tally.restart();
      tally.restart();

      JsonObject page = viewAndFollow(tally, "b", cursor);

      assertThat(page.fieldNames()).containsExactly("items", "next");
      assertThat(ids(page)).containsExactly("b");
      assertThat(tally.send("GET", "/v1/changes?space=other&cursor=" + cursor, null))
          .matches(answer -> answer.statusCode() == 400 && answer.body().contains("another space"));
    }
  }

  @ParameterizedTest(name = "the copy has had {0} flushes since")
  @ValueSource(ints = {0, 5})
  void aCursorFromAfterACopyThatIsPutBackStartsAgain(int flushes, @TempDir Path copy)
      throws IOException {
    try (TestTally tally = TestTally.start(Mode.EMBEDDED)) {
      String before = viewAndFollow(tally, "kept", "").getString("next");
      // Between writes, the files are a snapshot.
      Path folder = Path.of(tally.config().getString("data"));
      for (String file : List.of("store.db", "store.db-wal", "journal.db", "journal.db-wal")) {
        Files.copy(folder.resolve(file), copy.resolve(file));
      }
      String after = viewAndFollow(tally, "lost", before).getString("next");
      tally.config().put("data", copy.toString());
      tally.restart();
      IntStream.range(0, flushes).forEach(i -> viewAndFollow(tally, "new" + i, ""));

      JsonObject page = tally.get("/v1/changes?cursor=" + after);

      assertThat(page.getBoolean("restarted")).isTrue();
      assertThat(ids(page)).startsWith("kept").hasSize(1 + flushes);
      assertThat(tally.get("/v1/changes?cursor=" + page.getString("next")).fieldNames())
          .containsExactly("items", "next");
      assertThat(tally.get("/v1/changes?cursor=" + before).containsKey("restarted")).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void onlyACursorFromAfterABackupStartsAgainWhereItIsRestored(Mode mode) {
    try (TestTally source = TestTally.start(mode);
        TestTally target = TestTally.start(mode)) {
      String before = viewAndFollow(source, "kept", "").getString("next");
      String backup = BackupTest.export(source);
      String after = viewAndFollow(source, "lost", before).getString("next");

      target.ok("POST", "/v1/restore", backup);

      assertThat(target.get("/v1/changes?cursor=" + before).containsKey("restarted")).isFalse();
      JsonObject page = target.get("/v1/changes?cursor=" + after);
      assertThat(page.getBoolean("restarted")).isTrue();
      assertThat(ids(page)).containsExactly("kept");
    }
  }

  private static JsonObject viewAndFollow(TestTally tally, String content, String cursor) {
    tally.ok("POST", "/v1/contents/" + content + "/views");
    tally.flush();
    return tally.get("/v1/changes?cursor=" + cursor);
  }

  private static List<String> ids(JsonObject page) {
    return TestTally.objects(page, "items").stream().map(item -> item.getString("id")).toList();
  }
}
