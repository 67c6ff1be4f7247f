package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.MongoProcess;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Measures the table of sizes in the manual. Bytes per event are megabytes per million. */
@FullFormOnly
class SizingIT extends Rig {
  private static final int EVENTS = 1_000_000;
  private static final int BATCH = 5_000;

  @Test
  void aMillionLikesViewersAndKeysFitTheirStatedRoomInRedisAndMongoDb() {
    RedisProcess redis = redis();
    MongoProcess mongo = mongod();
    TallyProcess node = start(compiled(node(redis, mongo)));
    LongSupplier memory = () -> usedMemory(redis);

    assertGrowth("Redis, viewers", memory, () -> send(node, SizingIT::view), 130);
    assertGrowth("Redis, keys", memory, () -> send(node, SizingIT::keyedView), 65);
    assertGrowth("MongoDB, likes", () -> disk(mongo), () -> send(node, SizingIT::like), 200);
  }

  @Test
  void aMillionLikesViewersAndKeysFitTheirStatedRoomEmbedded() {
    TallyProcess node = start(compiled(node()));
    LongSupplier heap = () -> liveHeapBytes(node);

    assertGrowth("heap, viewers", heap, () -> send(node, SizingIT::view), 60);
    assertGrowth("heap, keys", heap, () -> send(node, SizingIT::keyedView), 30);
    System.out.printf("journal.db, 3 million marks: %d MB%n", file(node, "journal.db") / 1_000_000);
    assertGrowth(
        "store.db, likes", () -> file(node, "store.db"), () -> send(node, SizingIT::like), 300);
  }

  private static TallyProcess compiled(TallyProcess node) {
    return node.javaFlags("-XX:TieredStopAtLevel=4").set("TALLY_FLUSH_INTERVAL", "2s");
  }

  private static JsonObject view(int i) {
    return JsonObject.of("type", "view", "content", content(i), "user", "user" + i);
  }

  private static JsonObject keyedView(int i) {
    return JsonObject.of("type", "view", "content", content(i), "key", "key" + i);
  }

  private static JsonObject like(int i) {
    return JsonObject.of(
        "type", "like", "content", content(i), "user", "user" + (100_000 + i / 10));
  }

  private static String content(int i) {
    return "content" + (1_000 + i % 1_000);
  }

  private void send(TallyProcess node, IntFunction<JsonObject> event) {
    for (int from = 0; from < EVENTS; from += BATCH) {
      List<JsonObject> events = IntStream.range(from, from + BATCH).mapToObj(event).toList();
      caller.insist(node, "POST /v1/events", JsonObject.of("events", events).encode());
    }
    caller.insist(node, "POST /v1/flush");
  }

  private static void assertGrowth(String what, LongSupplier bytes, Runnable work, long limit) {
    long before = bytes.getAsLong();
    work.run();
    long each = (bytes.getAsLong() - before) / EVENTS;
    System.out.printf("%s: %d MB a million%n", what, each);
    assertThat(each).as(what).isBetween(1L, limit);
  }

  private static long usedMemory(RedisProcess redis) {
    return Pattern.compile("used_memory:(\\d+)")
        .matcher(redis.call("INFO", "memory"))
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }

  /** Rows and indexes after a checkpoint, without the free room inside their files. */
  private long disk(MongoProcess mongo) {
    admin(mongo, JsonObject.of("fsync", 1));
    JsonObject stats =
        client(mongo, "tally")
            .runCommand("dbStats", JsonObject.of("dbStats", 1, "freeStorage", 1))
            .await();
    return stats.getLong("totalSize") - stats.getLong("totalFreeStorageSize");
  }

  private static long file(TallyProcess node, String name) {
    return node.folder().resolve("data").resolve(name).toFile().length();
  }
}
