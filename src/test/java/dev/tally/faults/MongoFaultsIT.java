package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import dev.tally.testing.MongoProcess;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MongoFaultsIT extends Rig {
  @Test
  void whileMongoDbIsFrozenViewsAreAcceptedAndLikesRefused() {
    RedisProcess redis = redis();
    MongoProcess mongo = mongod();
    TallyProcess node = node(redis, mongo);
    Load load = load(node, node(redis, mongo));

    mongo.freeze();
    long end = System.nanoTime() + Duration.ofSeconds(Form.pick(3, 60)).toNanos();
    int views = 0;
    while (System.nanoTime() < end) {
      Reply view = caller.call(node, "POST /v1/contents/during/views?user=u" + views++);
      assertThat(view.json().getBoolean("counted")).isTrue();
      assertThat(view.took()).isLessThan(Reply.PROMPT);
      caller.call(node, "PUT /v1/contents/other/likes/u" + views).assertPromptRefusal();
      caller.call(node, "GET /v1/contents/uncached" + views).assertPromptRefusal();
      assertThat(caller.call(node, "GET /health/ready").status()).isEqualTo(200);
      pause(100);
    }
    assertThat(metric(node, "tally_oldest_unflushed_seconds")).isGreaterThan(Form.pick(2, 55));
    mongo.thaw();

    load.awaitProgress();
    mongo.restart();

    load.finishAndAudit();
    assertThat(caller.insist(node, "GET /v1/contents/during").json().getInteger("views"))
        .isEqualTo(views);
  }

  @Test
  @FullFormOnly
  void likesAndFlushesGoOnSoonAfterFiveSecondsOfDroppedPackets() {
    RedisProcess redis = redis();
    var proxy = new DroppingProxy(vertx, mongod().port());
    String url = "mongodb://127.0.0.1:" + proxy.port() + "/tally";
    TallyProcess node = node().stores(redis.url(), url);
    Load load = load(node, node().stores(redis.url(), url));

    proxy.dropWhile(() -> pause(5_000));

    var since = Stopwatch.createStarted();
    caller.insist(node, "PUT /v1/contents/after/likes/ann");
    Duration like = since.elapsed();
    load.flush();
    System.out.printf("A like worked after %s, and a flush after %s%n", like, since.elapsed());
    // The longest that the driver waits for a flush's write, and as much again.
    assertThat(since.elapsed()).isLessThan(Duration.ofSeconds(20));
    load.finishAndAudit();
  }

  @Test
  @FullFormOnly
  void aPrimaryThatStepsDownOrDiesLosesNothing() {
    List<MongoProcess> members = Stream.generate(() -> mongod("--replSet", "rs")).limit(3).toList();
    initiate("rs", members);
    String hosts = String.join(",", members.stream().map(MongoProcess::address).toList());
    String url = "mongodb://" + hosts + "/tally?replicaSet=rs";
    String redis = redis().url();
    Load load = load(node().stores(redis, url), node().stores(redis, url));

    for (int round = 0; round < 3; round++) {
      admin(primary(members), JsonObject.of("replSetStepDown", 5, "secondaryCatchUpPeriodSecs", 4));
      load.awaitProgress();
      pause(3_000);
    }
    primary(members).kill();

    load.finishAndAudit();
  }

  @Test
  @FullFormOnly
  void theLikesOfOneViralContentSpreadOverTwoShards() {
    MongoProcess config = mongod("--configsvr", "--replSet", "config");
    initiate("config", List.of(config));
    MongoProcess router =
        start(own(MongoProcess.mongos("--configdb", "config/" + config.address())));
    List<MongoProcess> shards = List.of(shard(router, "a"), shard(router, "b"));
    RedisProcess redis = redis();
    TallyProcess node = node(redis, router);
    Load load = load(node, node(redis, router));
    shards.get(1).restart();
    load.finishAndAudit();

    List<Long> before = shards.stream().map(this::likeRows).toList();
    List<JsonObject> likes =
        IntStream.range(0, 4_000)
            .mapToObj(i -> new Write("like", "viral", "fan" + i, "viral" + i).json())
            .toList();
    caller.insist(node, "POST /v1/events", JsonObject.of("events", likes).encode());
    caller.insist(node, "POST /v1/flush");

    assertThat(caller.insist(node, "GET /v1/contents/viral").json().getInteger("likes"))
        .isEqualTo(4_000);
    for (int i = 0; i < shards.size(); i++) {
      assertThat(likeRows(shards.get(i)) - before.get(i)).isBetween(1_700L, 2_300L);
    }
  }

  private long likeRows(MongoProcess shard) {
    return client(shard, "tally").count("likes", new JsonObject()).await();
  }

  private MongoProcess shard(MongoProcess router, String name) {
    MongoProcess shard = mongod("--shardsvr", "--replSet", name);
    initiate(name, List.of(shard));
    admin(router, JsonObject.of("addShard", name + "/" + shard.address()));
    return shard;
  }

  private void initiate(String name, List<MongoProcess> members) {
    var hosts = new JsonArray();
    members.forEach(m -> hosts.add(JsonObject.of("_id", hosts.size(), "host", m.address())));
    JsonObject settings =
        JsonObject.of("electionTimeoutMillis", 3_000, "heartbeatIntervalMillis", 500);
    admin(
        members.get(0),
        JsonObject.of(
            "replSetInitiate", JsonObject.of("_id", name, "members", hosts, "settings", settings)));
    primary(members);
  }

  private MongoProcess primary(List<MongoProcess> members) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> members.stream().filter(this::isPrimary).findAny(), Optional::isPresent)
        .orElseThrow();
  }

  private boolean isPrimary(MongoProcess member) {
    return admin(member, JsonObject.of("hello", 1)).getBoolean("isWritablePrimary");
  }
}
