package dev.tally.http;

import dev.tally.api.Operation;
import dev.tally.config.Scope;
import io.netty.handler.timeout.IdleStateHandler;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;

/** Keeps a connection from being closed as idle while its caller waits for a long operation. */
final class KeepAlive {
  private static final long PERIOD_MILLIS = 10_000;

  private KeepAlive() {}

  /** A merge of a million likers, or a flush of a full journal, may take minutes. */
  static boolean isNeededBy(Operation operation) {
    return operation.scope() == Scope.ADMIN
        || operation == Operation.FLUSH
        || operation == Operation.TOP;
  }

  /** Vert.x has no public way to say that a connection is in use, so this tells Netty. */
  static void keepOpen(HttpServerRequest request, Future<?> until) {
    ConnectionBase connection = (ConnectionBase) request.connection();
    IdleStateHandler idle = connection.channel().pipeline().get(IdleStateHandler.class);
    if (idle != null && !until.isComplete()) {
      Vertx vertx = connection.context().owner();
      long timer = vertx.setPeriodic(PERIOD_MILLIS, id -> idle.resetWriteTimeout());
      until.onComplete(over -> vertx.cancelTimer(timer));
    }
  }
}
