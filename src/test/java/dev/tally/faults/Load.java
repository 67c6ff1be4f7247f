package dev.tally.faults;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Writers that send keyed views, likes and unlikes to any node, and repeat each request until it is
 * acknowledged. Each writer has its own likers, so the order of one user's wishes is known; viewers
 * and contents are shared, so that writers collide.
 */
final class Load implements AutoCloseable {
  static final List<String> CONTENTS = IntStream.range(0, 20).mapToObj(i -> "c" + i).toList();

  /** On the others, no viewer who counts again after a loss can hide a lost view. */
  private static final List<String> WITH_VIEWERS = CONTENTS.subList(0, 10);

  private static final int WRITERS = 6;
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Caller caller;
  private final List<TallyProcess> nodes;
  private final List<String> spaces;
  private final Ledger ledger = new Ledger();
  private final ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private final AtomicLongArray requests = new AtomicLongArray(WRITERS);
  private final AtomicLong events = new AtomicLong();
  private final AtomicLong retries = new AtomicLong();
  private volatile Reply lastFailure;
  private volatile boolean finishing;

  Load(Caller caller, List<TallyProcess> nodes, List<String> spaces) {
    this.caller = caller;
    this.nodes = nodes;
    this.spaces = spaces;
    IntStream.range(0, WRITERS)
        .forEach(writer -> writers.add(CompletableFuture.runAsync(() -> run(writer), threads)));
  }

  /** Waits until every writer has had several more requests acknowledged. */
  void awaitProgress() {
    for (int i = 0; i < WRITERS; i++) {
      int writer = i;
      long goal = requests.get(writer) + 10;
      await()
          .atMost(Duration.ofSeconds(90))
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(20))
          .untilAsserted(
              () -> {
                writers.forEach(running -> running.getNow(null));
                assertThat(requests.get(writer))
                    .as("acknowledged requests; the last failure was %s", lastFailure)
                    .isGreaterThanOrEqualTo(goal);
              });
    }
  }

  /** Runs a fault in which Redis may lose data. Every acknowledged event must still be kept. */
  void losing(Runnable fault) {
    long startNanos = System.nanoTime();
    fault.run();
    ledger.lostSince(startNanos);
  }

  /** Flushes, then runs a fault of both Redis and a node, which may lose what came after. */
  void losingWithANode(Runnable fault) {
    long flushNanos = System.nanoTime();
    flush();
    fault.run();
    ledger.doubtSince(flushNanos);
  }

  void flush() {
    spaces.forEach(space -> caller.insist(nodes.get(0), "POST /v1/flush?space=" + space));
  }

  /** Redis has lost its marks, but no event. */
  void forgetViewers() {
    ledger.forgetViewers();
  }

  /** Lets every request finish, then compares what each node answers with the ledger. */
  void finishAndAudit() {
    awaitProgress();
    finishing = true;
    writers.forEach(writer -> writer.orTimeout(90, TimeUnit.SECONDS).join());
    for (String space : spaces) {
      nodes.forEach(node -> new Audit(caller, node, space).assertAgreesWith(ledger));
    }
    report();
  }

  private void report() {
    long viewsDue = 0, likesDue = 0, views = 0, likes = 0;
    for (String space : spaces) {
      for (JsonObject content : new Audit(caller, nodes.get(0), space).contents()) {
        Ledger.Allowed allowed = ledger.allowed(space, content.getString("id"));
        if (!WITH_VIEWERS.contains(content.getString("id"))) {
          viewsDue += allowed.views().lowerEndpoint();
          views += content.getLong("views");
        }
        likesDue += allowed.mustLike().size();
        likes += content.getLong("likes");
      }
    }
    System.out.printf(
        "%s events acknowledged, after %s retries; views of contents with no viewers due %s, counted %s; likes due %s, counted %s%n",
        events, retries, viewsDue, views, likesDue, likes);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void run(int writer) {
    var random = new Random(writer);
    while (!finishing) {
      String space = spaces.get(random.nextInt(spaces.size()));
      String request = writer + "-" + requests.get(writer);
      List<Write> writes =
          IntStream.range(0, 1 + random.nextInt(16))
              .mapToObj(i -> invent(random, writer, request + "-" + i))
              .toList();
      deliver(space, writes, random);
      events.addAndGet(writes.size());
      requests.incrementAndGet(writer);
      sleepUninterruptibly(Duration.ofMillis(10));
    }
  }

  private static Write invent(Random random, int writer, String key) {
    String content = CONTENTS.get(random.nextInt(CONTENTS.size()));
    String liker = "liker-" + writer + "-" + random.nextInt(10);
    return switch (random.nextInt(6)) {
      case 0, 1 -> new Write("view", content, null, key);
      case 2 ->
          new Write(
              "view",
              WITH_VIEWERS.get(random.nextInt(WITH_VIEWERS.size())),
              "viewer-" + random.nextInt(200),
              key);
      case 3 -> new Write("like", content, liker, key);
      case 4 -> new Write("unlike", content, liker, key);
      // A like that nothing later overwrites, so that its loss cannot be hidden.
      default -> new Write("like", content, "liker-" + key, key);
    };
  }

  private void deliver(String space, List<Write> writes, Random random) {
    String body = JsonObject.of("events", writes.stream().map(Write::json).toList()).encode();
    long sentNanos = System.nanoTime();
    for (int attempts = 1; !threads.isShutdown(); attempts++) {
      TallyProcess node = nodes.get(random.nextInt(nodes.size()));
      Reply reply = caller.send(node, "POST /v1/events?space=" + space, body, PATIENCE).await();
      if (!reply.isRetryable()) {
        assertThat(Caller.objects(reply.json(), "results"))
            .hasSameSizeAs(writes)
            .noneMatch(result -> result.containsKey("error"));
        ledger.acknowledged(space, writes, attempts, sentNanos);
        return;
      }
      lastFailure = reply;
      retries.incrementAndGet();
      sleepUninterruptibly(Duration.ofMillis(30));
    }
    throw new IllegalStateException("The test ended before the load");
  }
}
