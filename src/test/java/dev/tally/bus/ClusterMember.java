package dev.tally.bus;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import dev.tally.TallyClient;
import dev.tally.TallyVerticle;
import dev.tally.testing.Child;
import dev.tally.testing.TestClock;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.spi.cluster.hazelcast.ConfigUtil;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.nio.file.Path;
import java.util.List;

/** A JVM that serves Tally on a clustered bus, whose members meet on loopback only. */
final class ClusterMember extends Child {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String READY = "Tally is deployed";

  ClusterMember() {
    super("member");
  }

  public static void main(String[] arguments) {
    int port = Integer.parseInt(arguments[0]);
    Vertx vertx = join(port, port);
    DeploymentOptions options = new DeploymentOptions().setConfig(Tour.config(Path.of("data")));
    vertx.deployVerticle(new TallyVerticle(new TestClock()), options).await();
    TallyClient.create(vertx)
        .onChanged(changed -> System.out.println("Changed in " + changed.space()));
    System.out.println(READY);
  }

  static Vertx join(int ownPort, int firstPort) {
    Config config =
        ConfigUtil.loadConfig()
            .setClusterName("tally-" + firstPort)
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", LOOPBACK)
            .setProperty("hazelcast.wait.seconds.before.join", "0")
            .setProperty("hazelcast.partition.count", "7")
            .setProperty("hazelcast.logging.type", "none");
    NetworkConfig network = new NetworkConfig().setPort(ownPort).setPortAutoIncrement(false);
    network.getInterfaces().setEnabled(true).addInterface(LOOPBACK);
    JoinConfig join = network.getJoin();
    join.getMulticastConfig().setEnabled(false);
    join.getAutoDetectionConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(true).addMember(LOOPBACK + ":" + firstPort);
    VertxOptions options = new VertxOptions();
    options.getEventBusOptions().setHost(LOOPBACK).setClusterPublicHost(LOOPBACK);
    return Vertx.builder()
        .with(options)
        .withClusterManager(new HazelcastClusterManager(config.setNetworkConfig(network)))
        .buildClustered()
        .await();
  }

  @Override
  protected List<String> command() {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        "-Djava.io.tmpdir=" + folder(),
        "-cp",
        System.getProperty("java.class.path"),
        ClusterMember.class.getName(),
        Integer.toString(port()));
  }

  @Override
  protected boolean isReady() {
    return log().contains(READY);
  }
}
