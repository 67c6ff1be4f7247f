package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Loop;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.BooleanSupplier;

/**
 * How fast one flush goes. Unless it is urgent it works in short steps and rests between them, so
 * that on a small machine requests still find a free core and an idle disk.
 */
final class FlushPace {
  static final long MAX_LEISURE_MILLIS = 15_000;

  private static final long MAX_REST_MILLIS = 50;

  private final Loop loop;
  private final BooleanSupplier urgent;
  private final long began;
  private long resumed;
  private long rested;

  FlushPace(Loop loop, BooleanSupplier urgent) {
    this.loop = loop;
    this.urgent = urgent;
    began = loop.millis();
    resumed = began;
  }

  boolean isHurried() {
    return urgent.getAsBoolean() || loop.millis() - began > MAX_LEISURE_MILLIS;
  }

  /** Waits twice as long as the last step took, up to 50 ms. */
  Future<Void> rest() {
    long millis = isHurried() ? 0 : Math.min(MAX_REST_MILLIS, 2 * (loop.millis() - resumed));
    resumed = loop.millis() + millis;
    if (millis <= 0) {
      return succeededFuture();
    }
    rested += millis;
    Promise<Void> over = Promise.promise();
    loop.after(millis, over::complete);
    return over.future();
  }

  long restedMillis() {
    return rested;
  }
}
