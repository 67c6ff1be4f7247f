package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.MongoProcess;
import dev.tally.testing.Ports;
import dev.tally.testing.Programs;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Three masters, each with a replica. */
class RedisClusterIT extends Rig {
  private static final List<String> SPACES =
      IntStream.range(0, 12).mapToObj(i -> "space" + i).toList();

  private List<RedisProcess> servers;
  private TallyProcess first;
  private Load load;

  @BeforeEach
  void startAClusterAndTwoNodes() {
    servers = Stream.generate(this::server).limit(6).toList();
    var create = new ArrayList<>(List.of(Programs.require("redis-cli"), "--cluster", "create"));
    servers.forEach(server -> create.add(server.address()));
    create.addAll(List.of("--cluster-replicas", "1", "--cluster-yes"));
    Programs.run(create);
    for (RedisProcess server : servers) {
      eventually(() -> server.call("CLUSTER", "INFO").contains("cluster_state:ok"));
      eventually(() -> isMaster(server) || server.call("ROLE").contains("\nconnected"));
    }
    MongoProcess mongo = mongod();
    first = clusterNode(mongo);
    load = load(SPACES, first, clusterNode(mongo));
  }

  @Test
  void spacesSpreadOverMastersAndSurviveAMovedSlotAndALostMaster() {
    List<RedisProcess> used = mastersInUse();
    assertThat(used).hasSizeGreaterThan(1);

    moveASlot(used.get(0), used.get(1));
    load.awaitProgress();

    load.losing(used.get(1)::kill);
    load.awaitProgress();
    // Or the kill below could be a second failure, before that node has restored its events.
    load.flush();
    // A node must start although a member of the cluster is still dead.
    first.restart();

    load.finishAndAudit();
  }

  @Test
  @FullFormOnly
  void movingSlotsLosesNothing() {
    for (int move = 0; move < 6; move++) {
      RedisProcess from = mastersInUse().get(0);
      moveASlot(from, servers.get((servers.indexOf(from) + 1) % 3));
      load.awaitProgress();
    }
    load.finishAndAudit();
  }

  @Test
  @FullFormOnly
  void nodesLeaveAFrozenMaster() {
    load.losing(mastersInUse().get(0)::freeze);

    load.finishAndAudit();
  }

  /** Moves a space's keys one by one, so that for a while each master has only some of them. */
  private void moveASlot(RedisProcess from, RedisProcess to) {
    String slot = from.call("CLUSTER", "KEYSLOT", from.call("RANDOMKEY"));
    String target = to.call("CLUSTER", "MYID");
    assertThat(to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", from.call("CLUSTER", "MYID")))
        .isEqualTo("OK");
    assertThat(from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target)).isEqualTo("OK");
    while (!from.call("CLUSTER", "COUNTKEYSINSLOT", slot).equals("0")) {
      String key = from.call("CLUSTER", "GETKEYSINSLOT", slot, "1");
      pause(200);
      assertThat(from.call("MIGRATE", "127.0.0.1", "" + to.port(), key, "0", "5000"))
          .isIn("OK", "NOKEY");
    }
    pause(200);
    assertThat(to.call("CLUSTER", "SETSLOT", slot, "NODE", target)).isEqualTo("OK");
    from.call("CLUSTER", "SETSLOT", slot, "NODE", target);
  }

  private List<RedisProcess> mastersInUse() {
    return servers.stream()
        .filter(server -> isMaster(server) && !server.call("DBSIZE").equals("0"))
        .toList();
  }

  private static boolean isMaster(RedisProcess server) {
    return server.call("ROLE").startsWith("master");
  }

  private RedisProcess server() {
    return redis(
        "--cluster-enabled", "yes",
        "--cluster-port", "" + Ports.free(),
        "--cluster-node-timeout", "2000",
        "--repl-diskless-sync-delay", "0");
  }

  private TallyProcess clusterNode(MongoProcess mongo) {
    String seeds = String.join(",", servers.stream().limit(3).map(RedisProcess::url).toList());
    return node().stores(seeds, mongo.url("tally")).set("TALLY_REDIS_MODE", "cluster");
  }
}
