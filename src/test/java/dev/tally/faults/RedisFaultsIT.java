package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.MongoProcess;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import org.junit.jupiter.api.Test;

class RedisFaultsIT extends Rig {
  @Test
  void aRedisThatKeepsItsDataCanBeFrozenAndRestartedWithoutLoss() {
    RedisProcess redis = redis("--appendonly", "yes", "--appendfsync", "always");
    MongoProcess mongo = mongod();
    TallyProcess node = node(redis, mongo);
    Load load = load(node, node(redis, mongo));
    caller.insist(node, "PUT /v1/contents/known/likes/ann");

    redis.freeze();
    assertRedisIsAway(node);
    pause(Form.pick(0, 20_000));
    redis.thaw();
    load.awaitProgress();

    caller.insist(node, "GET /v1/contents/known");
    redis.kill();
    assertRedisIsAway(node);
    redis.start();
    for (int restart = 0; restart < Form.pick(0, 10); restart++) {
      load.awaitProgress();
      redis.restart();
    }
    load.finishAndAudit();
  }

  private void assertRedisIsAway(TallyProcess node) {
    caller.call(node, "POST /v1/contents/other/views?user=ann").assertPromptRefusal();
    JsonObject known = caller.call(node, "GET /v1/contents/known").json();
    assertThat(known.getBoolean("stale")).isTrue();
    assertThat(known.getInteger("likes")).isEqualTo(1);
    assertThat(caller.call(node, "GET /health/ready").status()).isEqualTo(200);
  }

  @Test
  void aRedisThatLosesSomeOrAllOfItsDataUndoesNothingFlushed() {
    RedisProcess redis = redis();
    MongoProcess mongo = mongod();
    TallyProcess node = node(redis, mongo);
    Load load = load(node, node(redis, mongo));

    for (int round = 1; round <= Form.pick(1, 8); round++) {
      redis.call("SAVE");
      String like = "PUT /v1/contents/flushed/likes/u" + round;
      caller.insist(node, like);
      load.awaitProgress();

      // The restart goes back to the snapshot, with marks and entries that are long flushed.
      load.losing(redis::restart);
      assertCountsNoMore(node, like, round);
      load.awaitProgress();

      load.losing(() -> redis.call("FLUSHALL"));
      assertCountsNoMore(node, like, round);
      load.awaitProgress();
    }
    load.finishAndAudit();
  }

  private void assertCountsNoMore(TallyProcess node, String flushedLike, int likes) {
    JsonObject again = caller.insist(node, flushedLike).json();
    assertThat(again.getBoolean("changed")).isFalse();
    assertThat(again.getInteger("likes")).isEqualTo(likes);
  }

  @Test
  void aFullRedisRefusesWritesAndCanStillBeFlushedAndTrimmed() {
    RedisProcess redis = redis();
    TallyProcess node = node(redis, mongod()).set("TALLY_FLUSH_INTERVAL", "30s");
    Load load = load(node);
    load.awaitProgress();

    redis.call("CONFIG", "SET", "maxmemory", "1");
    caller.call(node, "POST /v1/contents/other/views?user=ann").assertPromptRefusal();
    long before = dataBytes(redis);
    assertThat(caller.call(node, "POST /v1/flush").status()).isEqualTo(204);
    eventually(() -> dataBytes(redis) < before);
    assertThat(caller.call(node, "GET /v1/totals").json().getLong("views")).isPositive();

    // A node must also be able to start, or a Redis that filled up with none running stays full.
    node.restart();
    assertThat(caller.call(node, "POST /v1/flush").status()).isEqualTo(204);

    redis.call("CONFIG", "SET", "maxmemory", "0");
    load.finishAndAudit();
  }

  private static long dataBytes(RedisProcess redis) {
    return redis
        .call("KEYS", "*")
        .lines()
        .map(key -> redis.call("MEMORY", "USAGE", key, "SAMPLES", "0"))
        .mapToLong(bytes -> bytes.isEmpty() ? 0 : Long.parseLong(bytes))
        .sum();
  }

  @Test
  void aRedisThatMayEvictIsRefusedWithTheRemedy() {
    RedisProcess redis = redis("--maxmemory", "1gb", "--maxmemory-policy", "allkeys-lru");

    assertThat(refusalOf(node(redis, mongod()))).contains("allkeys-lru", "noeviction");
  }
}
