package dev.tally.browser;

import dev.tally.api.Fields;
import dev.tally.api.Input;
import dev.tally.api.Json;
import dev.tally.config.Site;
import dev.tally.model.Cooldown;
import dev.tally.model.Ids;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request to a public route of a space that is open to it. */
record PublicRequest(RoutingContext routed, Input input, Site site, InetAddress address) {
  private static final Duration REPEATS_WITHIN = Duration.ofMinutes(10);
  private static final int MAX_KEY_BYTES = 64;

  Fields query() {
    return input.fields();
  }

  /** On a route that has read its body. */
  Fields body() {
    Buffer json = routed.body().buffer();
    return json == null || json.length() == 0 ? new Fields() : Json.read(json.getBytes());
  }

  Space space() {
    return input.space();
  }

  /** Whether the parameter is a spelling of this content's id. */
  boolean names(String parameter, String content) {
    String id = query().filledText(parameter);
    try {
      return id != null && Ids.content(space(), parameter, id).equals(content);
    } catch (Problem invalid) {
      return false;
    }
  }

  /** None only if it asks for the totals alone. */
  List<String> contents() {
    return asks("totals") && !query().has("id") ? List.of() : input.ids();
  }

  /**
   * What tells a repeated view from a second one. A key costs a mark, so it is used only where the
   * cooldown is too short to do that. Its first character keeps it apart from the site's own keys.
   */
  @Nullable String viewKey() {
    String key = query().filledText("key");
    return key != null
            && space().cooldown() instanceof Cooldown.After after
            && after.duration().compareTo(REPEATS_WITHIN) < 0
        ? Ids.ANONYMOUS + Ids.text("key", key, MAX_KEY_BYTES)
        : null;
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
