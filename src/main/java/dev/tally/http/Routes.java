package dev.tally.http;

import dev.tally.command.CounterClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;

/** Routes beyond the table of operations. A handler may throw a {@link Problem} to refuse. */
@FunctionalInterface
public interface Routes {
  /** Called once for each HTTP verticle, on its context. */
  void mount(Router router, CounterClient client);

  /** A route for GET and HEAD. The server leaves out the body of an answer to HEAD. */
  static io.vertx.ext.web.Route read(Router router, String path) {
    return router.get(path).method(HttpMethod.HEAD);
  }

  /** Such a request must neither count nor start a stream. */
  static boolean isHead(RoutingContext routed) {
    return routed.request().method().equals(HttpMethod.HEAD);
  }
}
