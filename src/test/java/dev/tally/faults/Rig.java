package dev.tally.faults;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.testing.Child;
import dev.tally.testing.MongoProcess;
import dev.tally.testing.Programs;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.mongo.MongoClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.TestInfo;

/**
 * The base of a fault test: it makes processes and load, and ends them after the test. Every
 * process's output is kept under {@code target/fault-logs}.
 */
abstract class Rig {
  /** Another server to test with, such as an older Redis or Valkey. */
  static final String REDIS = System.getProperty("faults.redis", "redis-server");

  final Vertx vertx = Vertx.vertx();
  final Caller caller = new Caller(vertx);

  private final List<Child> children = new ArrayList<>();
  private final List<Load> loads = new ArrayList<>();
  private final Map<String, MongoClient> mongoClients = new HashMap<>();
  private final String noonZone =
      "Etc/GMT%+d".formatted(LocalTime.now(ZoneOffset.UTC).getHour() - 12);

  <T extends Child> T own(T child) {
    children.add(child);
    return child;
  }

  RedisProcess redis(String... options) {
    return start(own(new RedisProcess(REDIS, List.of(options))));
  }

  MongoProcess mongod(String... options) {
    return start(own(MongoProcess.mongod(options)));
  }

  /** An embedded node, not yet started, in a zone where no day ends during the test. */
  TallyProcess node() {
    return own(new TallyProcess())
        .javaFlags("-Xmx512m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1")
        .set("TALLY_TIMEZONE", noonZone)
        .set("TALLY_COOLDOWN", "24h")
        .set("TALLY_FLUSH_INTERVAL", "200ms");
  }

  TallyProcess node(RedisProcess redis, MongoProcess mongo) {
    return node().stores(redis.url(), mongo.url("tally"));
  }

  /** Starts nodes at the same moment, and puts load on their default space. */
  Load load(TallyProcess... nodes) {
    return load(List.of("default"), nodes);
  }

  Load load(List<String> spaces, TallyProcess... nodes) {
    JsonObject declared = new JsonObject();
    spaces.forEach(space -> declared.put(space, new JsonObject()));
    for (TallyProcess node : nodes) {
      Path file = write(node, "tally.yaml", JsonObject.of("spaces", declared).encode());
      node.set("TALLY_CONFIG", file.toString());
    }
    startAll(List.of(nodes));
    var load = new Load(caller, List.of(nodes), spaces);
    loads.add(load);
    load.awaitProgress();
    return load;
  }

  /** A client for a test's own commands to one MongoDB process. */
  MongoClient client(MongoProcess mongo, String database) {
    return mongoClients.computeIfAbsent(
        mongo.url(database) + "?directConnection=true",
        url -> MongoClient.create(vertx, JsonObject.of("connection_string", url)));
  }

  /** Runs a command, whose name is its first field, on the admin database. */
  JsonObject admin(MongoProcess mongo, JsonObject command) {
    String name = command.fieldNames().iterator().next();
    return client(mongo, "admin").runCommand(name, command).await();
  }

  double metric(TallyProcess node, String name) {
    return caller
        .call(node, "GET /metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .max()
        .orElseThrow();
  }

  static <T extends Child> T start(T child) {
    child.start();
    return child;
  }

  static void startAll(List<? extends Child> children) {
    children.forEach(Child::launch);
    children.forEach(Child::awaitReady);
  }

  /** Starts a node that must give up, and gives what it said. */
  static String refusalOf(TallyProcess node) {
    node.launch();
    assertThat(node.awaitExit()).as(node.log()).isEqualTo(1);
    return node.log();
  }

  static Path write(Child child, String name, String text) {
    try {
      return Files.writeString(child.folder().resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The heap after a full collection: the last figure of a class histogram. */
  static long liveHeapBytes(TallyProcess node) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String histogram = Programs.run(jcmd, "" + node.pid(), "GC.class_histogram");
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  static void eventually(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(90)).ignoreExceptions().until(condition);
  }

  /** Real processes have real clocks, so a fault that must last has to be waited out. */
  static void pause(long millis) {
    sleepUninterruptibly(Duration.ofMillis(millis));
  }

  @AfterEach
  void endEverything(TestInfo test) throws IOException {
    loads.forEach(Load::close);
    vertx.close().await();
    String name = test.getTestMethod().orElseThrow().getName();
    Path logs = Files.createDirectories(Path.of("target", "fault-logs", name));
    var nodesSaid = new StringBuilder();
    for (Child child : children) {
      try (child) {
        Files.writeString(logs.resolve(child.folder().getFileName() + ".log"), child.log());
        nodesSaid.append(child instanceof TallyProcess ? child.log() : "");
      }
    }
    assertThat(nodesSaid.toString().lines())
        .as("log lines with a key or a user id")
        .filteredOn(line -> line.contains(TallyProcess.KEY) || line.matches(".*(lik|view)er-\\d.*"))
        .isEmpty();
  }
}
