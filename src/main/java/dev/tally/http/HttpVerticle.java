package dev.tally.http;

import static io.vertx.core.Future.failedFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.async.ErrorWatch;
import dev.tally.command.CounterClient;
import dev.tally.config.ApiKey;
import dev.tally.config.Scope;
import dev.tally.config.Settings;
import dev.tally.model.Problem;
import dev.tally.text.Bundled;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens, and hands each request to its operation or else to the router. */
public final class HttpVerticle extends VerticleBase {
  private static final Logger log = LoggerFactory.getLogger(HttpVerticle.class);

  private static final int MAX_LINE_BYTES = 16 << 10;
  private static final int MAX_HEADER_BYTES = 16 << 10;
  private static final int MAX_CONNECTIONS = 50_000;

  private static final Duration DRAIN = Duration.ofSeconds(5);

  record KeyRights(String scope, @Nullable Set<String> spaces) {}

  private final HttpServices http;
  private final Function<Context, CounterClient> clients;
  private final List<Routes> mounts;
  private final ErrorWatch errors;
  private final int port;
  private @Nullable HttpServer server;

  /**
   * @param port below zero for a free one, which verticles that give the same number share
   */
  public HttpVerticle(
      HttpServices http,
      Function<Context, CounterClient> clients,
      List<Routes> mounts,
      ErrorWatch errors,
      int port) {
    this.http = http;
    this.clients = clients;
    this.mounts = mounts;
    this.errors = errors;
    this.port = port;
  }

  @Override
  public Future<?> start() {
    CounterClient client = clients.apply(context);
    OperationRoutes operations = new OperationRoutes(http, client);
    Router router = router(client);
    String host = http.api().settings().host();
    server =
        vertx
            .createHttpServer(options(http.api().settings()))
            .connectionHandler(this::admit)
            .exceptionHandler(HttpVerticle::connectionFailed)
            .invalidRequestHandler(this::refuseMalformed)
            .requestHandler(
                request -> {
                  if (!operations.serve(request)) {
                    router.handle(request);
                  }
                });
    return server
        .listen(port, host)
        .recover(
            failure ->
                failedFuture(
                    new IllegalStateException(
                        "cannot listen on " + host + ":" + port + ": " + failure.getMessage(),
                        failure)));
  }

  static HttpServerOptions options(Settings settings) {
    return new HttpServerOptions()
        .setMaxInitialLineLength(MAX_LINE_BYTES)
        .setMaxHeaderSize(MAX_HEADER_BYTES)
        .setMaxChunkSize(64 << 10)
        .setIdleTimeout((int) settings.idleTimeout().toSeconds())
        .setAcceptBacklog(4096)
        // Each of these would add a handler to every connection.
        .setHttp2ClearTextEnabled(false)
        .setPerFrameWebSocketCompressionSupported(false)
        .setPerMessageWebSocketCompressionSupported(false);
  }

  private static void connectionFailed(Throwable failure) {
    ErrorWatch.inspect(failure);
    log.debug("A connection failed", failure);
  }

  @Override
  public Future<?> stop() {
    return requireNonNull(server).shutdown(DRAIN);
  }

  public int actualPort() {
    return requireNonNull(server).actualPort();
  }

  private Router router(CounterClient client) {
    Router router = Router.router(vertx);
    for (String probe : List.of("/health/live", "/health/ready")) {
      Routes.read(router, probe).handler(this::health);
    }
    Routes.read(router, "/metrics").handler(this::metrics);
    Routes.read(router, "/v1/key").handler(this::key);
    Routes.read(router, "/openapi.yaml")
        .handler(
            routed ->
                answer(
                    routed,
                    "application/yaml",
                    () -> Bundled.text(HttpVerticle.class, "openapi.yaml")));
    mounts.forEach(mount -> mount.mount(router, client));
    router.errorHandler(
        400, routed -> refuse(routed, Problem.invalid("the path or the Host header is malformed")));
    router.errorHandler(
        404,
        routed ->
            refuse(
                routed,
                new Problem(
                    404, "no such route; in a path, an id's slashes must be percent-encoded")));
    router.errorHandler(
        405, routed -> refuse(routed, new Problem(405, "the method is not allowed on this route")));
    router.errorHandler(500, routed -> refuse(routed, routed.failure()));
    return router;
  }

  private void refuse(RoutingContext routed, Throwable failure) {
    ErrorWatch.inspect(failure);
    http.replies().refuse(routed.response(), failure);
  }

  private void health(RoutingContext routed) {
    Error error = errors.error();
    if (error == null) {
      http.replies().answer(routed.response(), Map.of("status", "ok"));
    } else {
      refuse(
          routed,
          Problem.unavailable(
              "the node must be restarted after " + error.getClass().getSimpleName()));
    }
  }

  private void key(RoutingContext routed) {
    ApiKey key = http.auth().require(routed.request(), Scope.READ);
    Urls.readQuery(routed.request());
    http.replies()
        .answer(
            routed.response(),
            new KeyRights(key.scope().name().toLowerCase(Locale.ROOT), key.reach().only()));
  }

  private void metrics(RoutingContext routed) {
    http.auth()
        .require(routed.request(), Scope.READ)
        .reach()
        .requireAll("read the metrics, which cover all spaces");
    answer(routed, "text/plain; version=0.0.4; charset=utf-8", http.metrics()::text);
  }

  private void answer(RoutingContext routed, String type, Callable<String> slowText) {
    vertx
        .executeBlocking(slowText, false)
        .onComplete(routed.response().putHeader(HttpHeaders.CONTENT_TYPE, type)::end, routed::fail);
  }

  private void admit(HttpConnection connection) {
    connection.closeHandler(closed -> http.connections().decrementAndGet());
    connection.exceptionHandler(HttpVerticle::connectionFailed);
    if (http.connections().incrementAndGet() > MAX_CONNECTIONS) {
      connection.close();
    }
  }

  private void refuseMalformed(HttpServerRequest request) {
    Throwable cause = request.decoderResult().cause();
    Problem problem = Problem.invalid("the request is not valid HTTP");
    if (cause instanceof TooLongHttpLineException) {
      problem =
          new Problem(
              414,
              "the request line must be at most "
                  + MAX_LINE_BYTES
                  + " bytes; POST /v1/lookup takes long ids");
    } else if (cause instanceof TooLongHttpHeaderException) {
      problem = new Problem(431, "the headers must be at most " + MAX_HEADER_BYTES + " bytes");
    }
    http.replies()
        .refuse(request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE), problem);
    request.connection().close();
  }
}
