package dev.tally.admin;

import static dev.tally.testing.TestTally.objects;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackupTest {
  static String export(TestTally tally) {
    var answer = tally.send("GET", "/v1/export", null);
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return answer.body();
  }

  @ParameterizedTest
  @CsvSource({"EMBEDDED,SERVERS", "SERVERS,EMBEDDED"})
  void aRestoredStoreAnswersAndGoesOnAsItsSource(Mode from, Mode to) {
    try (TestTally source = TestTally.start(from, Traffic.SETTINGS);
        TestTally target = TestTally.start(to, Traffic.SETTINGS)) {
      Traffic.fill(source, 1);
      String token = Traffic.anonymousToken(source);
      assertThat(Traffic.likeAnonymously(source, token)).isTrue();
      String backup = export(source);
      Map<String, Object> expected = Traffic.answers(source);
      List<JsonObject> contents = objects(source.get("/v1/changes"), "items");
      assertThat(Traffic.answers(target)).isNotEqualTo(expected);

      JsonObject restored = target.ok("POST", "/v1/restore", backup);

      assertThat(restored.getInteger("spaces")).isEqualTo(2);
      assertThat(restored.getLong("rows")).isEqualTo(backup.lines().count() - 4);
      assertThat(Traffic.answers(target)).isEqualTo(expected);
      assertThat(export(target).lines().filter(BackupTest::isRow))
          .containsExactlyInAnyOrderElementsOf(backup.lines().filter(BackupTest::isRow).toList());
      assertThat(target.get("/v1/check").getInteger("mismatches")).isZero();

      // A cursor from after the backup was made must learn that everything may have changed.
      source.ok("DELETE", "/v1/contents/%2Fa/likes/never");
      source.ok("PUT", "/v1/contents/%2Fa/tags", "{\"tags\":[\"later\"]}");
      source.flush();
      String cursor = source.get("/v1/changes").getString("next");
      assertThat(objects(target.get("/v1/changes?cursor=" + cursor), "items"))
          .containsExactlyInAnyOrderElementsOf(contents);

      for (String path : List.of("/%2Fa/likes/u1", "/%2Fa/likes/u3?at=5", "/%2Fab/likes/new")) {
        assertThat(target.ok("PUT", "/v1/contents" + path))
            .isEqualTo(source.ok("PUT", "/v1/contents" + path));
      }
      assertThat(Traffic.likeAnonymously(target, token)).isFalse();
      String once = "/v1/contents/%2Fab/views?space=pages&user=u1";
      assertThat(target.ok("POST", once).getBoolean("counted")).isFalse();
      target.restart();
      assertThat(objects(target.get("/v1/contents/%2Fab/likes"), "items"))
          .isEqualTo(objects(source.get("/v1/contents/%2Fab/likes"), "items"));
    }
  }

  private static boolean isRow(String line) {
    return !List.of("space", "end").contains(new JsonObject(line).getString("type"));
  }
}
