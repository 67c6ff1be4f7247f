package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.RateLimiter;
import dev.tally.testing.TallyProcess;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/**
 * Requests that are never retried. Each has a content of its own, so that what became of it can be
 * read back: all of it if it was acknowledged, and no more than that if not.
 */
final class Flood {
  static final int VIEWS = 150;
  static final int LIKES = 50;

  private static final String BODY = body();

  private final Caller caller;
  private final TallyProcess node;
  private final BitSet acknowledged = new BitSet();
  private int sent;

  Flood(Caller caller, TallyProcess node) {
    this.caller = caller;
    this.node = node;
  }

  /** The requests acknowledged per second, when callers wait for their answers. */
  double capacity(Duration length) {
    var callers = new Semaphore(16);
    Replies replies = new Replies();
    for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() < end; ) {
      callers.acquireUninterruptibly();
      send(replies).onComplete(done -> callers.release());
    }
    callers.acquireUninterruptibly(16);
    return replies.count(200) / (double) length.toSeconds();
  }

  /** Sends at a fixed rate, whatever the node answers. */
  Replies offer(double perSecond, Duration length) {
    var pace = RateLimiter.create(perSecond);
    var answered = new Semaphore(0);
    Replies replies = new Replies();
    int before = sent;
    for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() < end; ) {
      pace.acquire();
      send(replies).onComplete(done -> answered.release());
    }
    answered.acquireUninterruptibly(sent - before);
    return replies;
  }

  int acknowledged() {
    synchronized (acknowledged) {
      return acknowledged.cardinality();
    }
  }

  void audit() {
    caller.insist(node, "POST /v1/flush");
    long views = 0;
    long likes = 0;
    Iterable<Integer> all = IntStream.range(0, sent).boxed().toList();
    for (List<Integer> ids : Iterables.partition(all, 200)) {
      Reply found = caller.insist(node, "POST /v1/lookup", JsonObject.of("ids", ids).encode());
      for (JsonObject content : Caller.objects(found.json(), "items")) {
        boolean whole = acknowledged.get(Integer.parseInt(content.getString("id")));
        assertThat(content.getInteger("views"))
            .as("%s", content)
            .isBetween(whole ? VIEWS : 0, VIEWS);
        assertThat(content.getInteger("likes"))
            .as("%s", content)
            .isBetween(whole ? LIKES : 0, LIKES);
        views += content.getInteger("views");
        likes += content.getInteger("likes");
      }
    }
    JsonObject totals = caller.insist(node, "GET /v1/totals").json();
    assertThat(totals.getLong("views")).isEqualTo(views);
    assertThat(totals.getLong("likes")).isEqualTo(likes);
  }

  private Future<Reply> send(Replies replies) {
    int id = sent++;
    return caller
        .send(node, "POST /v1/events", BODY.replace("#", "" + id), Duration.ofSeconds(30))
        .map(
            reply -> {
              replies.add(reply);
              synchronized (acknowledged) {
                acknowledged.set(id, reply.isOk());
              }
              return reply;
            });
  }

  private static String body() {
    List<JsonObject> events =
        IntStream.range(0, VIEWS + LIKES)
            .mapToObj(
                i ->
                    i < VIEWS
                        ? JsonObject.of("type", "view", "content", "#")
                        : JsonObject.of("type", "like", "content", "#", "user", "liker-" + i))
            .toList();
    return JsonObject.of("events", events).encode();
  }
}
