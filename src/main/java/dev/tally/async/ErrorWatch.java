package dev.tally.async;

import com.google.common.base.Throwables;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers the first {@link Error} of a node. One can strike between any two statements, so
 * nothing that the node holds in memory can be trusted afterwards.
 */
public final class ErrorWatch {
  /** How often {@link #error} wants to be called. */
  public static final long PERIOD_MILLIS = 200;

  private static final Logger log = LoggerFactory.getLogger(ErrorWatch.class);

  private final HeapExhaustion heap = new HeapExhaustion();

  /** Made now, since there may be no room for it then. */
  private final Error exhausted = new OutOfMemoryError("the heap ran out; raise -Xmx");

  private volatile @Nullable Error error;

  /** Hears of what is thrown on a context of this node, and passes the rest on as Vert.x would. */
  public void guard(Context context) {
    context.exceptionHandler(
        failure -> {
          Handler<Throwable> next = context.owner().exceptionHandler();
          if (failure instanceof Error thrown) {
            record(thrown);
          }
          if (next != null) {
            next.handle(failure);
          } else if (!(failure instanceof Error)) {
            log.error("Unhandled exception", failure);
          }
        });
  }

  /**
   * A future turns an Error into a failure like any other. Call this where failures end, and the
   * watch that guards the current context hears of it.
   */
  public static void inspect(Throwable failure) {
    Context context = Vertx.currentContext();
    Handler<Throwable> handler = context == null ? null : context.exceptionHandler();
    if (handler != null) {
      Throwables.getCausalChain(failure).stream()
          .filter(Error.class::isInstance)
          .findFirst()
          .ifPresent(handler::handle);
    }
  }

  /** Null while there has been none. Any thread may ask. */
  public @Nullable Error error() {
    if (error == null && heap.hasHappened()) {
      record(exhausted);
    }
    return error;
  }

  private synchronized void record(Error thrown) {
    if (error == null) {
      error = thrown;
      log.error("This node cannot go on, and must be restarted", thrown);
    }
  }
}
