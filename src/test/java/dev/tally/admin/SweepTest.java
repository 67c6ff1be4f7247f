package dev.tally.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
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

  /** As after a dump from before the deletion is restored, beside a note from after it. */
  @Test
  void aHeadThatIsPutBackIsServedAndNotSwept() {
    try (TestTally tally = TestTally.start(Mode.SERVERS)) {
      RawStores raw = new RawStores(tally);
      tally.ok("PUT", "/v1/contents/7/likes/ann");
      tally.flush();
      List<String> collections = List.of("heads", "contents", "likes");
      Map<String, List<JsonObject>> dump =
          Maps.toMap(collections, name -> raw.mongo(client -> client.find(name, new JsonObject())));
      tally.ok("DELETE", "/v1/spaces/default");
      tally.ok("DELETE", "/v1/users/nobody");

      for (String name : Lists.reverse(collections)) {
        raw.mongo(client -> client.removeDocuments(name, new JsonObject()));
        raw.mongo(
            client ->
                client.runCommand(
                    "insert",
                    JsonObject.of("insert", name, "documents", new JsonArray(dump.get(name)))));
      }
      tally.restart();

      assertThat(tally.ok("PUT", "/v1/contents/7/likes/bo").getLong("likes")).isEqualTo(2);
      tally.ok("DELETE", "/v1/users/nobody");
      assertThat(tally.get("/v1/contents/7?user=ann").getBoolean("liked")).isTrue();
    }
  }

  private static Stream<JsonObject> events(String id) {
    return Stream.of(
        JsonObject.of("type", "view", "content", id, "user", id),
        JsonObject.of("type", "like", "content", id, "user", id, "kind", "star"),
        JsonObject.of("type", "describe", "content", id, "tags", List.of(id)));
  }
}
