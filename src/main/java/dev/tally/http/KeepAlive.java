package dev.tally.http;

import dev.tally.async.VertxInternals;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;

/** Keeps a connection from being closed as idle while its caller waits for a long operation. */
final class KeepAlive {
  private static final long PERIOD_MILLIS = 10_000;

  private KeepAlive() {}

  /** Call it on the request's context. */
  static void keepOpen(HttpServerRequest request, Future<?> until) {
    if (!until.isComplete()) {
      Vertx vertx = Vertx.currentContext().owner();
      long timer =
          vertx.setPeriodic(PERIOD_MILLIS, id -> VertxInternals.touch(request.connection()));
      until.onComplete(over -> vertx.cancelTimer(timer));
    }
  }
}
