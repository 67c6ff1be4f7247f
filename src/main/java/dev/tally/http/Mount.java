package dev.tally.http;

import dev.tally.counter.Courier;
import io.vertx.ext.web.Router;

/** Routes beyond the table of operations. A handler may throw a {@link Problem} to refuse. */
@FunctionalInterface
public interface Mount {
  /** Called once for each HTTP verticle, on its context. */
  void mount(Router router, Courier courier);
}
