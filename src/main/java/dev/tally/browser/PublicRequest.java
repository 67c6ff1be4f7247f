package dev.tally.browser;

import dev.tally.api.Fields;
import dev.tally.config.Site;
import dev.tally.model.Ids;
import dev.tally.model.Space;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** A request to a public route of a space that is open to it. */
record PublicRequest(
    RoutingContext routed, Fields query, Space space, Site site, InetAddress address) {
  String content() {
    return Ids.content(space, "id", query.requiredText("id"));
  }

  /** A switch in the query, written as 1 or true. */
  boolean asks(String name) {
    return "1".equals(query.text(name)) || "true".equals(query.text(name));
  }

  @Nullable String header(String name) {
    return routed.request().getHeader(name);
  }

  HttpServerResponse response() {
    return routed.response();
  }
}
