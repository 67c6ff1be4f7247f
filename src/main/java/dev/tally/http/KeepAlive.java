package dev.tally.http;

import com.google.common.collect.Sets;
import dev.tally.api.Operation;
import dev.tally.async.VertxInternals;
import dev.tally.config.Scope;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.Set;

/** Keeps a connection from being closed as idle while its caller waits for a long operation. */
final class KeepAlive {
  private static final long PERIOD_MILLIS = 10_000;

  private static final Set<Operation> LONG =
      Sets.immutableEnumSet(
          Operation.FLUSH,
          Operation.TOP,
          Operation.TRENDING,
          Operation.TOP_TAGS,
          Operation.DAYS,
          Operation.MERGE_USER);

  private KeepAlive() {}

  /** A merge of a million likers, or a flush of a full journal, may take minutes. */
  static boolean isNeededBy(Operation operation) {
    return operation.scope() == Scope.ADMIN || LONG.contains(operation);
  }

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
