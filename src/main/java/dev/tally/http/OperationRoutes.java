package dev.tally.http;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.admin.JsonLines;
import dev.tally.admin.Output;
import dev.tally.api.Answer;
import dev.tally.api.Fields;
import dev.tally.api.Json;
import dev.tally.api.Operation;
import dev.tally.api.SpaceRequests;
import dev.tally.async.Sequence;
import dev.tally.command.CounterClient;
import dev.tally.config.Reach;
import dev.tally.model.Problem;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Serves the table of operations. */
final class OperationRoutes {
  private static final CharSequence IDEMPOTENCY_KEY =
      HttpHeaders.createOptimized("idempotency-key");
  private static final Duration[] LATENCY_BUCKETS =
      IntStream.of(1, 5, 10, 25, 100, 500, 2000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** About a millisecond of work. */
  private static final int MAX_PARSED_ON_LOOP = 256 << 10;

  private final HttpServices http;
  private final CounterClient client;
  private final Map<Operation, Timer> timers = new EnumMap<>(Operation.class);

  OperationRoutes(HttpServices http, CounterClient client) {
    this.http = http;
    this.client = client;
  }

  /** Returns false, and leaves the request alone, if no operation has its path. */
  boolean serve(HttpServerRequest request) {
    String path = request.path();
    if (path == null || !path.startsWith("/v1/")) {
      return false;
    }
    for (Route route : Route.ALL) {
      if (route.takes(request.method()) && route.matches(path)) {
        serve(request, route);
        return true;
      }
    }
    String allowed =
        Route.ALL.stream()
            .filter(route -> route.matches(path))
            .map(route -> route.takes(HttpMethod.HEAD) ? "GET, HEAD" : route.method().name())
            .collect(Collectors.joining(", "));
    if (!allowed.isEmpty()) {
      http.replies()
          .refuse(
              request.response().putHeader(HttpHeaders.ALLOW, allowed),
              new Problem(405, "the method must be one of " + allowed));
    }
    return !allowed.isEmpty();
  }

  private void serve(HttpServerRequest request, Route route) {
    long began = System.nanoTime();
    call(request, route)
        .onComplete(
            (answer, failure) -> {
              if (failure != null) {
                http.replies().refuse(request.response(), failure);
              } else if (answer instanceof Answer.OfUser first) {
                stream(request, route, first);
              } else {
                http.replies().answer(request.response(), answer);
              }
              timers
                  .computeIfAbsent(route.operation(), this::timer)
                  .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
            });
  }

  /** Every page, as JSON lines. */
  private void stream(HttpServerRequest request, Route route, Answer.OfUser first) {
    Fields target = fromTarget(request, route);
    Reach reach = http.auth().require(request, route.operation().scope()).reach();
    Output output =
        new StreamedResponse(
            request.response().putHeader(HttpHeaders.CONTENT_TYPE, AdminRoutes.JSON_LINES),
            AdminRoutes.JSON_LINES);
    AtomicReference<Answer.OfUser> page = new AtomicReference<>(first);
    Sequence.repeat(
            () -> {
              Answer.OfUser current = requireNonNull(page.get());
              Fields next =
                  new Fields()
                      .add("user", target.text("user"))
                      .add("space", target.text("space"))
                      .add("cursor", current.next());
              return output
                  .write(JsonLines.write(current.items()))
                  .compose(
                      written ->
                          current.next() == null
                              ? succeededFuture(false)
                              : http.api()
                                  .call(client, route.operation(), next, reach)
                                  .onSuccess(answer -> page.set((Answer.OfUser) answer))
                                  .map(true));
            })
        .onComplete(
            done -> request.response().end(),
            failure -> http.replies().refuse(request.response(), failure));
  }

  private Future<? extends Answer> call(HttpServerRequest request, Route route) {
    Operation operation = route.operation();
    try {
      Reach reach = http.auth().require(request, operation.scope()).reach();
      Fields fields = withKey(request, operation, fromTarget(request, route));
      if (operation == Operation.PUT_SPACE
          && request.headers().contains(HttpHeaders.IF_NONE_MATCH, "*", false)) {
        fields.merge(SpaceRequests.ONLY_IF_NEW, true);
      }
      if (!RequestBodies.hasBody(request)) {
        return call(request, operation, fields, reach);
      }
      return http.bodies()
          .read(
              request,
              operation == Operation.IMPORT,
              body ->
                  parse(body)
                      .compose(
                          more ->
                              call(request, operation, withBody(operation, fields, more), reach)
                                  .map(Answer.class::cast)));
    } catch (RuntimeException e) {
      return failedFuture(e);
    }
  }

  private Future<? extends Answer> call(
      HttpServerRequest request, Operation operation, Fields fields, Reach reach) {
    Future<? extends Answer> answer = http.api().call(client, operation, fields, reach);
    if (operation.mayTakeLong()) {
      KeepAlive.keepOpen(request, answer);
    }
    return answer;
  }

  private static Fields fromTarget(HttpServerRequest request, Route route) {
    Operation operation = route.operation();
    Fields query = Urls.query(request, operation.fields());
    Fields path = route.fields(request.path(), query);
    return query
        .dropEmpty(operation::mayBeEmpty)
        .refuseRepeats(name -> !operation.repeats(name))
        .merge(path);
  }

  /** An operation that takes no key ignores the header, which some clients add to every write. */
  private static Fields withKey(HttpServerRequest request, Operation operation, Fields fields) {
    if (!request.headers().contains(IDEMPOTENCY_KEY)) {
      return fields;
    } else if (operation == Operation.EVENTS) {
      throw Problem.invalid(
          "Idempotency-Key is for a single write; in a batch, give each event its own key");
    } else if (operation.fields().contains("key")) {
      request.headers().getAll(IDEMPOTENCY_KEY).forEach(key -> fields.merge("key", key));
    }
    return fields;
  }

  private static Future<Fields> parse(byte[] body) {
    return body.length > MAX_PARSED_ON_LOOP
        ? Vertx.currentContext().executeBlocking(() -> Json.read(body), false)
        : succeededFuture(body.length == 0 ? new Fields() : Json.read(body));
  }

  private static Fields withBody(Operation operation, Fields fields, Fields more) {
    more.refuseOthers(operation.fields());
    return fields.merge(more.dropEmpty(operation::mayBeEmpty));
  }

  private Timer timer(Operation operation) {
    return Timer.builder("tally.request")
        .description("From a request's arrival to its answer")
        .tag("operation", operation.label())
        .serviceLevelObjectives(LATENCY_BUCKETS)
        .register(http.registry());
  }
}
