package dev.tally.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheckTest {
  @ParameterizedTest
  @EnumSource
  void everyAlterationIsFoundAndNothingElse(Mode mode) throws SQLException {
    try (TestTally tally = TestTally.start(mode, Traffic.SETTINGS)) {
      Traffic.fill(tally, 2);
      // More contents than a page, and one content with more days than a page.
      tally.events("default", Traffic.likes(Snapshot.PAGE + 100, 1));
      tally.events(
          "default",
          IntStream.range(0, Snapshot.PAGE + 100)
              .mapToObj(day -> LocalDate.ofEpochDay(day) + "T00:00:00Z")
              .map(at -> JsonObject.of("type", "view", "content", "5x", "at", at))
              .toList());
      assertThat(check(tally, "")).containsExactly("2120 contents, 0 mismatches");

      RawStores stores = new RawStores(tally);
      if (stores.isEmbedded()) {
        stores.sql("UPDATE contents SET likes = 5 WHERE id = '1x'");
        stores.sql("UPDATE days SET views = 2 WHERE id = '5x' AND day = 2099");
        stores.sql("DELETE FROM likes WHERE content = '998x'");
        stores.sql("DELETE FROM contents WHERE id = '9x'");
      } else {
        set(stores, "contents", JsonObject.of("row.id", "1x"), JsonObject.of("row.likes", 5));
        set(
            stores,
            "days",
            JsonObject.of("row.id", "5x", "row.day", "1975-10-01"),
            JsonObject.of("row.views", 2));
        stores.mongo(
            client -> client.removeDocument("likes", JsonObject.of("row.content", "998x")));
        stores.mongo(client -> client.removeDocument("contents", JsonObject.of("row.id", "9x")));
      }

      long likes = tally.get("/v1/totals").getLong("likes");
      assertThat(check(tally, ""))
          .containsExactly(
              "default 1x: likes is 5, but its baseline and days make 1",
              "default 1x: likes is 5, but its baselines and likers make 1",
              "default 5x: views is 2100, but its baseline and days make 2101",
              "default 998x: likes is 1, but its baselines and likers make 0",
              "default 9x: it has days or likers, but no row of counts",
              "default : likes is %d, but the space's baselines and contents make %d"
                  .formatted(likes, likes + 3),
              "2119 contents, 6 mismatches");
      assertThat(check(tally, "?space=pages")).containsExactly("10 contents, 0 mismatches");
      assertThat(tally.send("GET", "/v1/check?space=none", null).statusCode()).isEqualTo(404);
    }
  }

  private static void set(
      RawStores stores, String collection, JsonObject which, JsonObject values) {
    stores.mongo(
        client -> client.updateCollection(collection, which, JsonObject.of("$set", values)));
  }

  private static List<String> check(TestTally tally, String query) {
    return tally
        .send("GET", "/v1/check" + query, null)
        .body()
        .lines()
        .map(JsonObject::new)
        .map(CheckTest::spell)
        .toList();
  }

  private static String spell(JsonObject line) {
    return line.getString("type").equals("end")
        ? line.getLong("contents") + " contents, " + line.getLong("mismatches") + " mismatches"
        : line.getString("space") + " " + line.getString("id") + ": " + line.getString("detail");
  }
}
