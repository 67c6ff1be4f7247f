package dev.tally.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SweepTest {
  @ParameterizedTest
  @EnumSource
  void nothingOfADeletedSpaceStaysButItsTombstone(Mode mode) throws SQLException {
    try (TestTally tally = TestTally.start(mode)) {
      for (String space : List.of("gone", "gone.not")) {
        tally.ok("PUT", "/v1/spaces/" + space, "{\"kinds\":[\"like\",\"star\"]}");
        for (int day = 0; day < 2; day++) {
          tally.events(
              space,
              IntStream.range(0, 1100).boxed().flatMap(i -> events(space + "-" + i)).toList());
          tally.flush();
          tally.clock().advance(Duration.ofDays(1));
        }
        tally.ok(
            "POST", "/v1/imports/a?space=" + space, "{\"lines\":1,\"digest\":\"d\",\"events\":[]}");
        tally.events(space, events(space + "-unflushed").toList());
      }
      String kept = tally.get("/v1/totals?space=gone.not").encode();

      tally.ok("DELETE", "/v1/spaces/gone");

      Awaitility.await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(new RawStores(tally).records(List.of("gone")))
                      .filteredOn(record -> record.replace("gone.not", "").contains("gone"))
                      .map(record -> Splitter.on(' ').splitToList(record).get(1))
                      .containsExactlyInAnyOrder("heads", "notes"));
      assertThat(tally.get("/v1/totals?space=gone.not").encode()).isEqualTo(kept);
      assertThat(tally.get("/v1/check").getLong("mismatches")).isZero();
    }
  }

  private static Stream<JsonObject> events(String id) {
    return Stream.of(
        JsonObject.of("type", "view", "content", id, "user", id),
        JsonObject.of("type", "like", "content", id, "user", id, "kind", "star"),
        JsonObject.of("type", "describe", "content", id, "tags", List.of(id)));
  }
}
