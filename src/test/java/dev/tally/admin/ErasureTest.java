package dev.tally.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import java.sql.SQLException;
import java.util.List;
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
