package dev.tally.counter;

import io.vertx.core.Future;

/** Work for the counter verticle. */
@FunctionalInterface
public interface Task<T> {
  Future<T> run(Counters counters);
}
