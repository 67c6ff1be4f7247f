package dev.tally.webhook;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.standardwebhooks.Webhook;
import dev.tally.api.Answer;
import dev.tally.api.Answers;
import dev.tally.api.Json;
import dev.tally.config.WebhookSettings;
import dev.tally.model.Problem;
import dev.tally.store.Row;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.util.Base64;
import java.util.List;

/** The far end of a webhook, which takes signed messages. */
record Receiver(Vertx vertx, HttpClient http, String space, WebhookSettings settings) {
  /** For a whole attempt, from the name's lookup to the answer's last byte. */
  static final long TIMEOUT_MILLIS = 10_000;

  record Message(String type, String timestamp, Data data) {}

  record Data(String space, List<Answer.NewLike> items) {}

  /** Fails with a {@link Problem} that is safe to log. */
  Future<Void> send(List<Row.Liked> likes, long now) {
    List<Answer.NewLike> items = likes.stream().map(Answers::newLike).toList();
    byte[] body =
        Json.write(new Message("likes", items.get(items.size() - 1).at(), new Data(space, items)));
    // A retry keeps its id only if it has the same likes, so a receiver may drop ids that it knows.
    String id =
        "msg_"
            + Hashing.sha256()
                .newHasher()
                .putLong(likes.get(0).place().arrival())
                .putBytes(body)
                .hash()
                .toString()
                .substring(0, 32);
    Promise<Integer> status = Promise.promise();
    long timer =
        vertx.setTimer(
            TIMEOUT_MILLIS,
            late ->
                status.tryFail(
                    Problem.unavailable("no answer in " + TIMEOUT_MILLIS / 1000 + " seconds")));
    Future.<RequestOptions>future(signed -> sign(id, now / 1000, body, signed))
        .compose(http::request)
        .compose(request -> post(request, body, status.future()))
        .onComplete(status::tryComplete, failure -> status.tryFail(withoutUrl(failure)));
    return status
        .future()
        .andThen(over -> vertx.cancelTimer(timer))
        .compose(
            code ->
                code / 100 == 2
                    ? succeededFuture()
                    : failedFuture(Problem.unavailable("it answered " + code)));
  }

  private void sign(String id, long seconds, byte[] body, Promise<RequestOptions> signed) {
    try {
      String signature = new Webhook(settings.secret()).sign(id, seconds, new String(body, UTF_8));
      signed.complete(
          options()
              .putHeader("webhook-id", id)
              .putHeader("webhook-timestamp", Long.toString(seconds))
              .putHeader("webhook-signature", signature));
    } catch (Exception e) {
      signed.fail(e);
    }
  }

  private RequestOptions options() {
    WebhookSettings.Endpoint endpoint = settings.endpoint();
    RequestOptions options =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setSsl(endpoint.tls())
            .setHost(endpoint.host())
            .setPort(endpoint.port())
            .setURI(endpoint.target())
            .setFollowRedirects(false)
            .setConnectTimeout(TIMEOUT_MILLIS)
            .putHeader("Content-Type", "application/json")
            .putHeader("User-Agent", "Tally");
    return endpoint.credentials().isEmpty()
        ? options
        : options.putHeader(
            "Authorization",
            "Basic " + Base64.getEncoder().encodeToString(endpoint.credentials().getBytes(UTF_8)));
  }

  /** The answer's body is read and dropped. */
  private static Future<Integer> post(HttpClientRequest request, byte[] body, Future<?> attempt) {
    // The futures report every failure; without handlers Vert.x would log it as well.
    request.exceptionHandler(reported -> {});
    attempt.onFailure(late -> request.reset());
    return request
        .send(Buffer.buffer(body))
        .compose(answer -> answer.exceptionHandler(reported -> {}).end().map(answer.statusCode()));
  }

  /** A socket's failure names the host at most; the HTTP client's may quote the whole URL. */
  private static Problem withoutUrl(Throwable failure) {
    return Problem.unavailable(
        failure instanceof IOException && failure.getMessage() != null
            ? failure.getMessage()
            : failure.getClass().getSimpleName());
  }
}
