package dev.tally.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import com.mongodb.spi.dns.DnsClient;
import dev.tally.testing.Mode;
import dev.tally.testing.MongoProcess;
import dev.tally.testing.TestTally;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.mongo.MongoClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MongoUrlTest {
  /** Answers as Atlas does. */
  private static final DnsClient DNS = (name, type) -> List.of("authSource=admin&replicaSet=rs");

  @ParameterizedTest
  @CsvSource({
    "mongodb+srv://u:p@cluster.db.example/tally?retryWrites=true, admin",
    "mongodb+srv://u:p@cluster.db.example/tally?authSource=users, users",
    "mongodb://u:p@host/counts, counts",
    "mongodb://u:p@host, admin",
    "mongodb://u:p@host/counts?authsource=admin, admin",
    "mongodb://u:p@host/counts?authMechanism=SCRAM-SHA-256, counts",
    "mongodb://host/counts?authMechanism=MONGODB-X509, $external"
  })
  void theUserIsLookedForWhereTheUrlSays(String url, String source) {
    String used = MongoUrl.parse(url, DNS).config("other").getString("connection_string");

    assertThat(new ConnectionString(used, DNS).getCredential().getSource()).isEqualTo(source);
  }

  @Test
  void aUrlThatNamesItsMechanismLogsIn() {
    Vertx vertx = Vertx.vertx();
    try (MongoProcess mongo = MongoProcess.started()) {
      MongoClient.create(vertx, JsonObject.of("connection_string", mongo.url("counts")))
          .runCommand(
              "createUser",
              JsonObject.of("createUser", "u", "pwd", "p", "roles", List.of("readWrite")))
          .await();
      String url = "mongodb://u:p@" + mongo.address() + "/counts?authMechanism=SCRAM-SHA-256";

      try (TestTally tally =
          TestTally.start(Mode.SERVERS, JsonObject.of("mongoUrl", url).encode())) {
        assertThat(tally.ok("PUT", "/v1/contents/a/likes/u").getLong("likes")).isOne();
      }
    } finally {
      vertx.close().await();
    }
  }
}
