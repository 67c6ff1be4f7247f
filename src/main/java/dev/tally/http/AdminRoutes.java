package dev.tally.http;

import dev.tally.admin.Check;
import dev.tally.admin.Export;
import dev.tally.admin.Output;
import dev.tally.admin.Restore;
import dev.tally.command.CounterClient;
import dev.tally.config.Reach;
import dev.tally.config.Scope;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The streams: export, restore and check. */
public final class AdminRoutes implements Routes {
  private static final Logger log = LoggerFactory.getLogger(AdminRoutes.class);

  private static final String JSON = "application/json";
  static final String JSON_LINES = "application/x-ndjson";
  private static final int MAX_STREAMS = 4;

  private final HttpServices http;
  private final Semaphore streams = new Semaphore(MAX_STREAMS);

  public AdminRoutes(HttpServices http) {
    this.http = http;
  }

  @Override
  public void mount(Router router, CounterClient client) {
    Routes.read(router, "/v1/export")
        .handler(
            routed -> {
              Reach reach = admit(routed);
              stream(
                  routed, JSON_LINES, output -> Export.run(routed.vertx(), client, reach, output));
            });
    Routes.read(router, "/v1/check")
        .handler(
            routed -> {
              Reach reach = admit(routed, "space");
              stream(
                  routed, JSON_LINES, output -> Check.run(routed.vertx(), client, reach, output));
            });
    router
        .post("/v1/restore")
        .handler(
            routed -> {
              Reach reach = admit(routed);
              stream(
                  routed,
                  JSON,
                  output -> restore(routed, new Restore(routed.vertx(), client, reach), output));
            });
  }

  /** Gives the space that is named, or else all that the key reaches. */
  private Reach admit(RoutingContext routed, String... parameters) {
    Reach reach = http.auth().require(routed.request(), Scope.ADMIN).reach();
    String named = Urls.readQuery(routed.request(), parameters).text("space");
    return named == null ? reach : Reach.of(http.api().spaces().get(named, reach).space().name());
  }

  private static Future<Void> restore(RoutingContext routed, Restore restore, Output output) {
    return StreamedBody.read(routed.request(), Restore.MAX_LINE_BYTES, restore::accept)
        .compose(read -> restore.commit())
        .compose(committed -> restore.finish(output));
  }

  private void stream(RoutingContext routed, String type, Function<Output, Future<Void>> work) {
    if (Routes.isHead(routed)) {
      routed.response().putHeader(HttpHeaders.CONTENT_TYPE, type).end();
      return;
    } else if (!streams.tryAcquire()) {
      throw Problem.unavailable(MAX_STREAMS + " exports, restores and checks are running already");
    }
    Future.<Output>succeededFuture(new StreamedResponse(routed.response(), type))
        .compose(work)
        .andThen(over -> streams.release())
        .onComplete(done -> routed.response().end(), failure -> refuse(routed, failure));
  }

  private void refuse(RoutingContext routed, Throwable failure) {
    // Once the answer has begun, the caller sees only that it broke off.
    if (routed.response().headWritten() || !(failure instanceof Problem)) {
      log.warn("{} failed. Cause: {}", routed.normalizedPath(), failure.toString());
      log.debug("Where it failed", failure);
    }
    Throwable problem =
        failure instanceof Problem
            ? failure
            : Problem.unavailable("a store failed; the service's log has the cause");
    http.replies().refuse(routed.response(), problem);
  }
}
