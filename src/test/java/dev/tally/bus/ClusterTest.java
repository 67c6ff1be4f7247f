package dev.tally.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.TallyClient;
import dev.tally.testing.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ClusterTest {
  @Test
  void aTallyInAnotherJvmServesTheClientAndPlainMessagesButKeepsItsChanges() {
    try (ClusterMember member = new ClusterMember()) {
      member.start();
      Vertx vertx = ClusterMember.join(Ports.free(), member.port());
      try {
        List<Object> heard = new CopyOnWriteArrayList<>();
        vertx.eventBus().consumer("tally.changed", heard::add).completion().await();
        TallyClient tally = TallyClient.create(vertx);

        Tour.take(tally);

        for (int user = 0; user < 500; user++) {
          JsonObject event = JsonObject.of("content", "sent", "user", user);
          vertx.eventBus().send("tally.view", event);
        }
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> tally.content("sent").await().views() == 500);
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> member.log().contains("Changed in photos"));
        assertThat(heard).isEmpty();
      } finally {
        vertx.close().await();
      }
    }
  }
}
