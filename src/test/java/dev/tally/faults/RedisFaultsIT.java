package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.MongoProcess;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RedisFaultsIT extends Rig {
  private static final String APPEND_NONSENSE =
      """
      redis.call('RPUSH', KEYS[2], 'its-id..' .. struct.pack('>i4', 0) .. '?')
      redis.call('HINCRBY', KEYS[1], 'last', 1)
      redis.call('HSET', KEYS[1], 'lastId', 'its-id..')
      """;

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
  void aRedisThatLosesSomeOrAllOfItsDataLosesNoAcknowledgedEvent() {
    RedisProcess redis = redis();
    MongoProcess mongo = mongod();
    // With no flush but the test's, each fault takes events that only the nodes still have.
    TallyProcess node = node(redis, mongo).set("TALLY_FLUSH_INTERVAL", "10m");
    Load load = load(node, node(redis, mongo).set("TALLY_FLUSH_INTERVAL", "10m"));
    Runnable empty = () -> redis.call("FLUSHALL");
    Runnable killWithNothingSaved =
        () -> {
          redis.kill();
          redis.folder().resolve("dump.rdb").toFile().delete();
          redis.start();
        };
    // A plain restart goes back to the snapshot, with marks and entries that are long flushed.
    List<Runnable> faults = List.of(redis::restart, empty, killWithNothingSaved);

    int rounds = faults.size() * Form.pick(1, 8);
    for (int round = 1; round <= rounds; round++) {
      redis.call("SAVE");
      String like = "PUT /v1/contents/flushed/likes/u" + round;
      caller.insist(node, like);
      load.flush();
      load.awaitProgress();

      load.losing(faults.get(round % faults.size()));

      assertCountsNoMore(node, like, round);
      load.awaitProgress();
    }
    load.finishAndAudit();
    assertThat(metric(node, "tally_journal_losses_total")).isEqualTo(rounds);
    assertThat(node.log()).contains("they are restored");
  }

  @Test
  @FullFormOnly
  void aRedisThatIsEmptiedAmidFlushesLosesNoAcknowledgedEvent() {
    RedisProcess redis = redis();
    MongoProcess mongo = mongod();
    Load load = load(node(redis, mongo), node(redis, mongo));
    var random = new Random(1);

    for (int round = 0; round < 40; round++) {
      pause(random.nextInt(400));
      load.losing(random.nextBoolean() ? redis::restart : () -> redis.call("FLUSHALL"));
    }
    load.finishAndAudit();
  }

  @Test
  void anEntryThatCannotBeReadClosesItsSpaceAloneUntilTheJournalIsRemoved() {
    RedisProcess redis = redis();
    TallyProcess node = node(redis, mongod()).set("TALLY_FLUSH_INTERVAL", "10m");
    String spaces = "spaces: {default: {}, other: {}}";
    node.set("TALLY_CONFIG", write(node, "tally.yaml", spaces).toString()).start();
    String view = "POST /v1/contents/post/views";
    IntStream.range(0, 5).forEach(i -> caller.insist(node, view));
    String state = redis.call("KEYS", "tally:*:{default}:journal");
    String entries = redis.call("KEYS", "tally:*:{default}:entries");

    redis.call("EVAL", APPEND_NONSENSE, "2", state, entries);

    caller.call(node, view).assertPromptRefusal();
    caller.insist(node, view + "?space=other");
    pause(Form.pick(0, 25_000));
    JsonObject post = caller.call(node, "GET /v1/contents/post").json();
    assertThat(post.getBoolean("stale")).isTrue();
    assertThat(post.getInteger("views")).isEqualTo(5);
    assertThat(node.log()).containsOnlyOnce("cannot be read");

    redis.call("DEL", state, entries);

    assertThat(caller.insist(node, view).json().getInteger("views")).isEqualTo(6);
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
