package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Child;
import dev.tally.testing.MongoProcess;
import dev.tally.testing.Ports;
import dev.tally.testing.Programs;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SentinelIT extends Rig {
  private RedisProcess master;
  private RedisProcess replica;
  private Sentinel sentinel;
  private TallyProcess first;
  private Load load;

  private void startAMasterAReplicaAndTwoNodes(String flushInterval) {
    master = redis("--repl-diskless-sync-delay", "0");
    replica = redis("--replicaof", "127.0.0.1", "" + master.port());
    eventually(() -> replica.call("INFO", "replication").contains("master_link_status:up"));
    sentinel = start(own(new Sentinel(master.port())));

    MongoProcess mongo = mongod();
    // The first Sentinel of the list is dead and the second names a master that is gone.
    Sentinel stale = start(own(new Sentinel(Ports.free())));
    String urls =
        "redis://127.0.0.1:%d,redis://%s,redis://%s"
            .formatted(Ports.free(), stale.address(), sentinel.address());
    first = node(urls, mongo).set("TALLY_FLUSH_INTERVAL", flushInterval);
    load = load(first, node(urls, mongo).set("TALLY_FLUSH_INTERVAL", flushInterval));
    eventually(() -> sentinel.call("REPLICAS", "main").contains("master-link-status\nok"));
  }

  @Test
  void aFailoverToAReplicaThatLagsLosesNoAcknowledgedEvent() {
    startAMasterAReplicaAndTwoNodes("10m");
    replica.freeze();
    master.call("CLIENT", "KILL", "TYPE", "replica");
    // The replica lacks a flush, and then events that only the nodes have.
    load.flush();
    load.awaitProgress();

    load.losing(master::kill);
    replica.thaw();

    load.finishAndAudit();
    assertThat(first.log()).contains("they are restored");
  }

  @Test
  @FullFormOnly
  void nodesFollowAFailoverFromADeadMaster() {
    startAMasterAReplicaAndTwoNodes("200ms");
    load.losing(master::kill);

    load.finishAndAudit();
  }

  @Test
  @FullFormOnly
  void nodesLeaveAFrozenMasterAndDoNotReturnWhenItWakes() {
    startAMasterAReplicaAndTwoNodes("200ms");
    load.losing(master::freeze);
    load.awaitProgress();
    master.thaw();
    eventually(() -> master.call("ROLE").startsWith("slave"));

    load.finishAndAudit();
  }

  @Test
  @FullFormOnly
  void twoMastersAtOnceLoseNoAcknowledgedEvent() {
    startAMasterAReplicaAndTwoNodes("200ms");
    load.losing(
        () -> {
          // Until Sentinel demotes the old master it takes writes, while a new node finds the new.
          sentinel.call("FAILOVER", "main");
          eventually(() -> replica.call("ROLE").startsWith("master"));
          first.terminate();
          first.start();
          eventually(() -> master.call("ROLE").startsWith("slave"));
        });

    load.finishAndAudit();
  }

  private TallyProcess node(String sentinels, MongoProcess mongo) {
    return node()
        .stores(sentinels, mongo.url("tally"))
        .set("TALLY_REDIS_MODE", "sentinel")
        .set("TALLY_REDIS_MASTER", "main");
  }

  private static final class Sentinel extends Child {
    Sentinel(int masterPort) {
      super("sentinel");
      write(
          this,
          "sentinel.conf",
          """
          bind 127.0.0.1
          port %d
          sentinel monitor main 127.0.0.1 %d 1
          sentinel down-after-milliseconds main 2000
          sentinel failover-timeout main 10000
          """
              .formatted(port(), masterPort));
    }

    @Override
    protected List<String> command() {
      return List.of(REDIS, "sentinel.conf", "--sentinel");
    }

    String call(String... words) {
      var command = new ArrayList<>(List.of("redis-cli", "-p", "" + port(), "SENTINEL"));
      command.addAll(List.of(words));
      return Programs.run(command);
    }
  }
}
