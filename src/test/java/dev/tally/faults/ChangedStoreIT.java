package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.MongoProcess;
import dev.tally.testing.Programs;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A MongoDB database that is copied, put back or dropped, while Redis keeps its journal. */
class ChangedStoreIT extends Rig {
  private static final String NOTICE = "with a journal of its own";

  @TempDir private Path backup;
  private RedisProcess redis;
  private MongoProcess mongo;

  @BeforeEach
  void startTheServers() {
    redis = redis();
    mongo = mongod();
  }

  @Test
  void aCopyOnTheSameRedisLeavesItsSourceAlone() {
    // So that the journal is full of events that a copy with the same head could flush.
    Load load = load(node(redis, mongo).set("TALLY_FLUSH_INTERVAL", "10m"));
    load.flush();
    dump();
    load.awaitProgress();
    restore("--nsFrom=tally.*", "--nsTo=staging.*");

    TallyProcess staging = start(node().stores(redis.url(), mongo.url("staging")));

    long copied = totalViews(staging);
    assertThat(copied).isPositive();
    load.awaitProgress();
    caller.insist(staging, "POST /v1/contents/c0/views");
    assertThat(totalViews(staging)).isEqualTo(copied + 1);
    assertThat(staging.log()).containsOnlyOnce(NOTICE);
    load.finishAndAudit();
  }

  /** Its collections have the source's UUIDs, so it takes the source's journal for its own. */
  @Test
  void aCopyOfTheFilesOnTheSameRedisCostsItsSourceNoEvent() {
    Load load = load(node(redis, mongo).set("TALLY_FLUSH_INTERVAL", "10m"));
    load.flush();
    MongoProcess copy = own(MongoProcess.mongod());
    mongo.freeze();
    Programs.run("cp", "-a", mongo.folder() + "/.", copy.folder().toString());
    mongo.thaw();
    TallyProcess staging = node(redis, start(copy));

    load.losing(() -> totalViews(start(staging)));

    load.finishAndAudit();
  }

  @Test
  void newWritesCountInADumpWhoseRowsAreNewerThanItsHead() {
    TallyProcess node = start(node(redis, mongo));
    likeAndView(node, 0, 3);
    dump("--collection=heads");
    likeAndView(node, 3, 10);
    dump("--excludeCollection=heads");
    likeAndView(node, 10, 12);
    node.terminate();
    restore("--drop");

    node.start();

    assertAllHold(List.of(node), 10);
    likeAndView(node, 20, 23);
    assertAllHold(List.of(node), 13);
    assertThat(node.log()).containsOnlyOnce(NOTICE);
  }

  @Test
  void runningNodesFollowAnOlderDumpAndADroppedDatabase() {
    List<TallyProcess> nodes = twoNodes();
    likeAndView(nodes.get(0), 0, 5);
    dump();
    likeAndView(nodes.get(1), 5, 20);
    assertAllHold(nodes, 20);

    restore("--drop");

    // At once, before the nodes can have noticed.
    caller.insist(nodes.get(0), "PUT /v1/contents/early/likes/ann");
    assertAllHold(nodes, 5);
    assertThat(get(nodes.get(1), "/v1/contents/early").getInteger("likes")).isOne();
    likeAndView(nodes.get(0), 3, 8);
    likeAndView(nodes.get(1), 6, 10);
    // The new journal knows no cooldown of users 3 and 4, so they view again.
    assertAllHold(nodes, 10, 12);
    assertThat(nodes.get(0).log() + nodes.get(1).log()).containsOnlyOnce(NOTICE);

    client(mongo, "tally").runCommand("dropDatabase", JsonObject.of("dropDatabase", 1)).await();

    assertAllHold(nodes, 0);
    nodes.forEach(node -> likeAndView(node, 0, 2));
    assertAllHold(nodes, 2);
    assertThat(nodes).allMatch(node -> node.log().contains("dropped"));
  }

  /** The files are put back, so every collection has the UUID that it had. */
  @Test
  @FullFormOnly
  void anImportRunsAgainAfterMongoDbWasPutBack() throws IOException {
    List<TallyProcess> nodes = twoNodes();
    likeAndView(nodes.get(0), 0, 5);
    mongo.terminate();
    Programs.run("cp", "-a", mongo.folder() + "/.", backup.toString());
    mongo.start();
    String likes =
        IntStream.range(5, 105)
            .mapToObj(user -> "post,u" + user)
            .collect(Collectors.joining("\n", "content,user\n", "\n"));
    Path file = Files.writeString(nodes.get(0).folder().resolve("likes.csv"), likes);
    assertThat(importLikes(nodes.get(0), file)).contains("100 applied");
    assertAllHold(nodes, 105, 5);

    mongo.kill();
    Programs.run("find", mongo.folder().toString(), "-mindepth", "1", "-delete");
    Programs.run("cp", "-a", backup + "/.", mongo.folder().toString());
    mongo.start();

    assertThat(importLikes(nodes.get(1), file)).contains("100 applied");
    assertAllHold(nodes, 105, 5);
    assertThat(nodes.get(0).log() + nodes.get(1).log()).containsOnlyOnce(NOTICE);
  }

  private List<TallyProcess> twoNodes() {
    List<TallyProcess> nodes = List.of(node(redis, mongo), node(redis, mongo));
    startAll(nodes);
    return nodes;
  }

  /** Each of these users likes and views the post, in a flush of their own. */
  private void likeAndView(TallyProcess node, int from, int to) {
    for (int user = from; user < to; user++) {
      caller.insist(node, "PUT /v1/contents/post/likes/u" + user);
      caller.insist(node, "POST /v1/contents/post/views?user=u" + user);
      caller.insist(node, "POST /v1/flush");
    }
  }

  private void assertAllHold(List<TallyProcess> nodes, int likesAndViews) {
    assertAllHold(nodes, likesAndViews, likesAndViews);
  }

  private void assertAllHold(List<TallyProcess> nodes, int likes, int views) {
    for (TallyProcess node : nodes) {
      eventually(
          () -> {
            caller.insist(node, "POST /v1/flush");
            return get(node, "/v1/contents/post").getInteger("likes") == likes;
          });
      assertThat(get(node, "/v1/contents/post").getInteger("views")).isEqualTo(views);
      assertThat(Caller.objects(get(node, "/v1/contents/post/likes?limit=1000"), "items"))
          .extracting(like -> like.getString("user"))
          .doesNotHaveDuplicates()
          .hasSize(likes);
      assertThat(get(node, "/v1/check").getInteger("mismatches")).isZero();
    }
  }

  private long totalViews(TallyProcess node) {
    caller.insist(node, "POST /v1/flush");
    return get(node, "/v1/totals").getLong("views");
  }

  private JsonObject get(TallyProcess node, String path) {
    return caller.insist(node, "GET " + path).json();
  }

  @Test
  void aRestoredDumpKeepsItsSpacesAndPausesTheirWebhooks() {
    TallyProcess node = start(node(redis, mongo));
    JsonObject webhook =
        JsonObject.of("url", "http://127.0.0.1:1/", "secret", "whsec_" + "A".repeat(32));
    caller.insist(
        node, "PUT /v1/spaces/made", JsonObject.of("webhooks", List.of(webhook)).encode());
    assertThat(get(node, "/v1/spaces").encode()).contains("\"activeWebhooks\":1");
    node.terminate();
    dump();
    restore("--drop");

    node.start();

    assertThat(get(node, "/v1/spaces").encode()).contains("\"pausedWebhooks\":1");
  }

  private void dump(String... options) {
    run(List.of(Programs.require("mongodump"), "--db=tally", "--out=" + backup), options);
  }

  private void restore(String... options) {
    run(List.of(Programs.require("mongorestore"), "--dir=" + backup), options);
  }

  private void run(List<String> tool, String... options) {
    var command = new ArrayList<>(tool);
    command.add("--host=" + mongo.address());
    command.addAll(List.of(options));
    Programs.run(command);
  }

  private static String importLikes(TallyProcess node, Path file) {
    return Programs.run(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-jar",
        TallyProcess.JAR.toString(),
        "import",
        "likes",
        file.toString(),
        "--url=" + node.url(),
        "--key=" + TallyProcess.KEY);
  }
}
