package dev.tally.http;

import dev.tally.api.Answer;
import dev.tally.api.Api;
import dev.tally.api.Json;
import dev.tally.model.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;

/** Ends responses: JSON for an answer, and problem+json for every refusal. */
public final class Replies {
  private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");
  private static final CharSequence PROBLEM =
      HttpHeaders.createOptimized("application/problem+json");

  /** RFC 9457. */
  record Details(String type, String title, int status, String detail) {}

  private final MeterRegistry registry;

  public Replies(MeterRegistry registry) {
    this.registry = registry;
  }

  public void answer(HttpServerResponse response, Object answer) {
    if (answer instanceof Answer.Done) {
      response.setStatusCode(204).end();
    } else {
      json(response, Json.write(answer));
    }
  }

  public void json(HttpServerResponse response, byte[] json) {
    response.putHeader(HttpHeaders.CONTENT_TYPE, JSON).end(Buffer.buffer(json));
  }

  /** A response that has begun can only be broken off, so that it is not taken as whole. */
  public void refuse(HttpServerResponse response, Throwable failure) {
    Problem problem = Api.problem(failure);
    int status = problem.status();
    registry.counter("tally.refusals", "status", Integer.toString(status)).increment();
    if (response.headWritten()) {
      response.reset();
      return;
    } else if (status == 503) {
      response.putHeader(HttpHeaders.RETRY_AFTER, "1");
    } else if (status == 401) {
      response.putHeader("WWW-Authenticate", "Bearer");
    }
    Details details =
        new Details(
            "about:blank",
            HttpResponseStatus.valueOf(status).reasonPhrase(),
            status,
            problem.detail());
    response
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, PROBLEM)
        .end(Buffer.buffer(Json.write(details)));
  }
}
