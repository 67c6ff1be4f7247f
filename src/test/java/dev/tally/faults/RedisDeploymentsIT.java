package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Child;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.Servers;
import dev.tally.testing.TallyProcess;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Redis as it is found in the field: loading, managed, behind Sentinels with their own users. */
class RedisDeploymentsIT extends Rig {
  private static final String LIKE = "PUT /v1/contents/a/likes/u";

  private TallyProcess node(String redisUrl) {
    return node().stores(redisUrl, Servers.mongoUrl());
  }

  @Test
  void theStartWaitsForARedisThatIsLoading() {
    RedisProcess redis =
        redis("--key-load-delay", "20000", "--loading-process-events-interval-bytes", "1024");
    redis.call(
        "EVAL", "for i = 1, 9000 do local h = redis.sha1hex(i); redis.call('SET', h, h) end", "0");
    redis.call("SAVE");
    redis.restart();
    TallyProcess node = node(redis.url());

    node.launch();
    eventually(() -> node.log().toLowerCase(Locale.ROOT).contains("loading"));
    redis.call("CONFIG", "SET", "key-load-delay", "0");
    node.awaitReady();

    assertThat(caller.call(node, LIKE).isOk()).isTrue();
    assertThat(node.log())
        .containsOnlyOnce("Redis is loading")
        .containsOnlyOnce("persists nothing");
  }

  @Test
  void aReplicaStopsTheStart() {
    RedisProcess replica = redis("--replicaof", "127.0.0.1", "" + redis().port());

    assertThat(refusalOf(node(replica.url()))).contains("it is a replica");
  }

  @Test
  void anyOtherErrorOfRedisStopsTheStart() {
    RedisProcess redis = redis();
    redis.call("ACL", "SETUSER", "default", "-@scripting");

    assertThat(refusalOf(node(redis.url()))).contains("tally: ", "NOPERM");
  }

  @Test
  void writesFollowAManagedEndpointAfterAFailover() {
    String[] managed = {
      "--maxmemory-policy", "volatile-lru", "--repl-diskless-sync-delay", "0", "--save", "3600 1"
    };
    RedisProcess master = redis(managed);
    RedisProcess replica = redis(managed);
    replica.call("REPLICAOF", "127.0.0.1", "" + master.port());
    AtomicInteger target = new AtomicInteger(master.port());
    TallyProcess node = start(node("redis://127.0.0.1:" + endpoint(target) + "?db=3"));
    assertThat(caller.call(node, LIKE).isOk()).isTrue();
    eventually(() -> master.call("INFO", "replication").contains("state=online"));

    master.call("FAILOVER");
    eventually(() -> replica.call("ROLE").startsWith("master"));
    // The endpoint is late, so the node first connects to the old master again.
    eventually(() -> !caller.call(node, LIKE + "2").isOk());
    target.set(replica.port());

    eventually(() -> caller.call(node, LIKE + "2").isOk());
    assertThat(caller.call(node, "GET /v1/contents/a").json().getLong("likes")).isEqualTo(2);
    assertThat(replica.call("INFO", "keyspace")).contains("db3:").doesNotContain("db0:");
    assertThat(node.log()).doesNotContain("persists nothing");
  }

  /** Sends each new connection to the current target, and leaves the old ones where they are. */
  private int endpoint(AtomicInteger target) {
    NetClient client = vertx.createNetClient();
    NetServer server = vertx.createNetServer();
    server.connectHandler(
        front -> {
          front.pause();
          client
              .connect(target.get(), "127.0.0.1")
              .onSuccess(
                  back -> {
                    front.pipeTo(back);
                    back.pipeTo(front);
                  });
        });
    return server.listen(0, "127.0.0.1").await().actualPort();
  }

  @Test
  void sentinelsHaveALoginOfTheirOwn() {
    RedisProcess master = redis();
    master.call("ACL SETUSER tally on >master ~tally:* +@all -@dangerous +info".split(" ", -1));
    Child sentinel =
        own(
            new Child("sentinel") {
              @Override
              protected List<String> command() {
                return List.of(REDIS, "sentinel.conf", "--sentinel");
              }
            });
    write(
        sentinel,
        "sentinel.conf",
        """
        bind 127.0.0.1
        port %d
        sentinel monitor main 127.0.0.1 %d 1
        user default off
        user asker on >p@ss+:/%% +@connection +sentinel|get-master-addr-by-name
        """
            .formatted(sentinel.port(), master.port()));
    sentinel.start();

    TallyProcess node =
        start(
            node("redis://tally:master@" + sentinel.address())
                .set("TALLY_REDIS_MODE", "sentinel")
                .set("TALLY_REDIS_MASTER", "main")
                .set("TALLY_REDIS_SENTINEL_AUTH", "asker:p@ss+:/%"));

    assertThat(caller.call(node, LIKE).isOk()).isTrue();
    assertThat(node.log()).contains("Unless it takes snapshots");
  }
}
