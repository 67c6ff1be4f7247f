package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.TallyVerticle;
import dev.tally.testing.MongoProcess;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import dev.tally.testing.TestClock;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NodeFaultsIT extends Rig {
  @Test
  void killingAnEmbeddedNodeLosesNothingAndCountsNothingTwice() {
    killRepeatedly(node().set("TALLY_FLUSH_INTERVAL", "50ms"));
  }

  @Test
  void killingNodesOfAGroupLosesNothingAndCountsNothingTwice() {
    RedisProcess redis = redis();
    MongoProcess mongo = mongod();
    killRepeatedly(
        node(redis, mongo).set("TALLY_FLUSH_INTERVAL", "50ms"),
        node(redis, mongo).set("TALLY_FLUSH_INTERVAL", "50ms"));
  }

  private void killRepeatedly(TallyProcess... nodes) {
    Load load = load(nodes);
    var random = new Random(1);
    for (int kill = 0; kill < Integer.getInteger("faults.kills", Form.pick(3, 100)); kill++) {
      pause(random.nextInt(100));
      nodes[random.nextInt(nodes.length)].restart();
      load.awaitProgress();
    }
    load.finishAndAudit();
  }

  @Test
  void sigtermLeavesEverythingAcknowledgedInTheStore() {
    RedisProcess redis = redis();
    TallyProcess node = node(redis, mongod()).set("TALLY_FLUSH_INTERVAL", "30s");
    Load load = load(node);

    assertThat(node.terminate()).isIn(0, 143);
    // With the journal gone, only a last flush can have kept the writes, and only a drain can have
    // answered each one that it applied, so that no retry counts again.
    redis.call("FLUSHALL");
    load.forgetViewers();
    node.start();

    load.finishAndAudit();
  }

  @Test
  void aNodeWhoseClockRunsTwoDaysAheadEndsNoCooldown() {
    RedisProcess redis = redis();
    MongoProcess mongo = mongod();
    TallyProcess node = start(node(redis, mongo));
    String view = "POST /v1/contents/post/views?user=ann";
    assertThat(caller.insist(node, view).json().getBoolean("counted")).isTrue();

    // Only a node in this JVM can be given a clock.
    var clock = new TestClock();
    clock.set(Instant.now());
    JsonObject config =
        JsonObject.of("http", false, "redisUrl", redis.url(), "mongoUrl", mongo.url("tally"));
    var ahead = new TallyVerticle(clock, clock, false);
    vertx.deployVerticle(ahead, new DeploymentOptions().setConfig(config)).await();
    clock.advance(Duration.ofDays(2));
    // Only the script that drops marks asks for a score.
    eventually(() -> redis.call("INFO", "commandstats").contains("cmdstat_zscore"));

    assertThat(caller.insist(node, view).json().getBoolean("counted")).isFalse();
  }

  @Test
  void everyNodeReadsWhatAnotherHasJustAcknowledged() {
    RedisProcess redis = redis();
    MongoProcess mongo = mongod();
    List<TallyProcess> nodes = List.of(node(redis, mongo), node(redis, mongo));
    startAll(nodes);

    for (int round = 1; round <= Form.pick(50, 2_000); round++) {
      TallyProcess writer = nodes.get(round % 2);
      TallyProcess reader = nodes.get(1 - round % 2);
      boolean liked = round % 3 != 0;
      caller.insist(writer, "POST /v1/contents/post/views?user=u" + round);
      caller.insist(writer, (liked ? "PUT" : "DELETE") + " /v1/contents/post/likes/ann");

      JsonObject post = caller.insist(reader, "GET /v1/contents/post?user=ann").json();
      assertThat(post.getInteger("views")).isEqualTo(round);
      assertThat(post.getInteger("visitors")).isEqualTo(round);
      assertThat(post.getBoolean("liked")).isEqualTo(liked);
      assertThat(post.getInteger("likes")).isEqualTo(liked ? 1 : 0);
      for (String list : List.of("GET /v1/contents/post/likes", "GET /v1/users/ann/likes")) {
        assertThat(caller.insist(reader, list).json().getJsonArray("items")).hasSize(liked ? 1 : 0);
      }
      assertThat(caller.insist(reader, "GET /v1/totals").json().getInteger("views"))
          .isEqualTo(round);
    }
  }
}
