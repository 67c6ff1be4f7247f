package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import dev.tally.testing.Mode;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Legal but extreme input, in the smallest heaps. An OutOfMemoryError ends the node. */
class SmallHeapIT extends Rig {
  private static final int CLIENTS = 4;
  private static final int EVENTS = 500;
  private static final List<String> KINDS = names("kind");
  private static final List<String> COUNTERS = names("counter");

  private final AtomicLong views = new AtomicLong();
  private final AtomicLong likes = new AtomicLong();

  static Stream<Arguments> heaps() {
    return Stream.of(64, 128)
        .limit(Form.pick(1, 2))
        .flatMap(megabytes -> Stream.of(Mode.values()).map(mode -> Arguments.of(megabytes, mode)));
  }

  @ParameterizedTest
  @MethodSource("heaps")
  void whatWasAcceptedIsFlushedAndReplayedInTheSameHeap(int megabytes, Mode mode) {
    TallyProcess node =
        (mode == Mode.SERVERS ? node(redis(), mongod()) : node())
            .javaFlags("-Xmx" + megabytes + "m");
    JsonObject space = JsonObject.of("kinds", KINDS, "counters", COUNTERS);
    node.set(
        "TALLY_CONFIG",
        write(node, "tally.yaml", JsonObject.of("spaces", JsonObject.of("default", space)).encode())
            .toString());
    // No timer flushes, so the windows grow as large as they may.
    start(node.set("TALLY_FLUSH_INTERVAL", "1h"));

    for (int round = 0; round < 2; round++) {
      int seed = round;
      IntStream.range(0, CLIENTS)
          .mapToObj(
              client ->
                  CompletableFuture.runAsync(
                      () -> send(node, new Random(CLIENTS * seed + client)),
                      task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
      node.kill();
      node.start();
    }

    caller.insist(node, "POST /v1/flush");
    JsonObject totals = caller.insist(node, "GET /v1/totals").json();
    assertThat(totals.getLong("views")).isPositive().isEqualTo(views.get());
    assertThat(
            KINDS.stream()
                .mapToLong(
                    kind -> totals.getJsonObject("kinds").getJsonObject(kind).getLong("count"))
                .sum())
        .isEqualTo(likes.get());
    assertThat(caller.insist(node, "GET /v1/check").body()).contains("\"mismatches\":0");
  }

  /** Each event has a key, so a batch that was refused late can be sent again. */
  private void send(TallyProcess node, Random random) {
    for (int batch = 0; batch < Form.pick(4, 10); batch++) {
      int shape = random.nextInt(5);
      List<JsonObject> events =
          Stream.generate(() -> event(shape, random).put("key", "k" + random.nextLong()))
              .limit(shape == 4 ? EVENTS / 5 : EVENTS)
              .toList();
      assertThat(
              caller
                  .insist(node, "POST /v1/events", JsonObject.of("events", events).encode())
                  .body())
          .doesNotContain("error");
      views.addAndGet(shape <= 1 ? EVENTS : 0);
      likes.addAndGet(shape == 2 ? EVENTS : 0);
      List<String> ids = Stream.generate(() -> known(random)).limit(200).toList();
      caller.insist(node, "POST /v1/lookup", JsonObject.of("ids", ids, "user", "ann").encode());
    }
  }

  private static JsonObject event(int shape, Random random) {
    String at = Instant.now().minusSeconds(random.nextInt(3 * 86_400)).toString();
    return switch (shape) {
      case 0 -> JsonObject.of("type", "view", "content", text(random.nextLong(), 1024));
      case 1 -> JsonObject.of("type", "view", "content", known(random), "at", at);
      case 2 ->
          JsonObject.of(
              "type",
              "like",
              "content",
              known(random),
              "at",
              at,
              "user",
              text(random.nextLong(), 256),
              "kind",
              KINDS.get(random.nextInt(KINDS.size())));
      case 3 ->
          JsonObject.of(
              "type",
              "add",
              "content",
              known(random),
              "at",
              at,
              "counter",
              COUNTERS.get(random.nextInt(COUNTERS.size())));
      default ->
          JsonObject.of(
              "type",
              "describe",
              "content",
              known(random),
              "title",
              text(0, 512),
              "tags",
              Stream.generate(() -> text(random.nextLong(), 128)).limit(16).toList());
    };
  }

  private static String known(Random random) {
    return text(random.nextInt(1500), 1024);
  }

  private static List<String> names(String of) {
    return IntStream.range(0, 32).mapToObj(i -> of + text(i, 64 - of.length())).toList();
  }

  /** One Korean letter makes Java keep two bytes for each of the others. */
  private static String text(long number, int bytes) {
    return Strings.padEnd("글" + number, bytes - 2, '_');
  }
}
