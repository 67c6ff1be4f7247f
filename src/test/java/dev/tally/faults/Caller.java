package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.testing.TallyProcess;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Calls nodes over HTTP with the admin key. A request is written as {@code "GET /v1/totals"}. */
final class Caller {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Vertx vertx;
  private final HttpClient client;

  Caller(Vertx vertx) {
    this.vertx = vertx;
    client =
        vertx.createHttpClient(
            new HttpClientOptions().setKeepAliveTimeout(10),
            new PoolOptions().setHttp1MaxSize(8_000));
  }

  /** Never fails: a request that got no answer has a reply with status 0. */
  Future<Reply> send(TallyProcess node, String request, String body, Duration patience) {
    int gap = request.indexOf(' ');
    var options =
        new RequestOptions()
            .setMethod(HttpMethod.valueOf(request.substring(0, gap)))
            .setAbsoluteURI(node.url() + request.substring(gap + 1))
            .setTimeout(patience.toMillis())
            .putHeader("Authorization", "Bearer " + TallyProcess.KEY)
            .putHeader("Content-Type", "application/json");
    long start = System.nanoTime();
    // On the event loop, or a quick answer's body could pass before its handler is set.
    return Future.<Reply>future(
            reply ->
                vertx.runOnContext(ignored -> exchange(options, body, start).onComplete(reply)))
        .otherwise(failure -> new Reply(0, failure.toString(), null, since(start)));
  }

  Reply call(TallyProcess node, String request) {
    return call(node, request, "");
  }

  Reply call(TallyProcess node, String request, String body) {
    return send(node, request, body, PATIENCE).await();
  }

  /** Repeats a request until the node can answer it, which must be with success. */
  Reply insist(TallyProcess node, String request) {
    return insist(node, request, "");
  }

  Reply insist(TallyProcess node, String request, String body) {
    Reply reply =
        await(request)
            .atMost(Duration.ofMinutes(2))
            .pollInSameThread()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofMillis(100))
            .until(
                () -> call(node, request, body),
                last -> !last.isRetryable() && !last.body().contains("\"stale\":true"));
    assertThat(reply.isOk()).as("%s: %s", request, reply).isTrue();
    return reply;
  }

  static List<JsonObject> objects(JsonObject answer, String field) {
    JsonArray array = answer.getJsonArray(field);
    return IntStream.range(0, array.size()).mapToObj(array::getJsonObject).toList();
  }

  private Future<Reply> exchange(RequestOptions options, String body, long start) {
    return client
        .request(options)
        .compose(request -> request.send(body))
        .compose(
            response ->
                response
                    .body()
                    .map(
                        text ->
                            new Reply(
                                response.statusCode(),
                                text.toString(),
                                response.getHeader("Retry-After"),
                                since(start))));
  }

  private static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
