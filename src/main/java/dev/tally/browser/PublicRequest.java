package dev.tally.browser;

import dev.tally.api.Fields;
import dev.tally.api.Input;
import dev.tally.config.Site;
import dev.tally.model.Space;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** A request to a public route of a space that is open to it. */
record PublicRequest(RoutingContext routed, Input input, Site site, InetAddress address) {
  Fields query() {
    return input.fields();
  }

  Space space() {
    return input.space();
  }

  /** A switch in the query, written as 1 or true. */
  boolean asks(String name) {
    return "1".equals(query().text(name)) || "true".equals(query().text(name));
  }

  @Nullable String header(String name) {
    return routed.request().getHeader(name);
  }

  HttpServerResponse response() {
    return routed.response();
  }
}
