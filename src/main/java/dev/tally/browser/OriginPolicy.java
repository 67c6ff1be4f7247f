package dev.tally.browser;

import dev.tally.api.Api;
import dev.tally.api.Fields;
import dev.tally.api.Input;
import dev.tally.command.CounterClient;
import dev.tally.config.Reach;
import dev.tally.config.SpaceSettings;
import dev.tally.http.Routes;
import dev.tally.http.Urls;
import dev.tally.model.Problem;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;

/** Decides who may use the public routes: the space's origins, and the limit on requests. */
final class OriginPolicy {
  private final Api api;
  private final Addresses addresses;
  private final Quotas quotas;

  OriginPolicy(Api api, Addresses addresses, Quotas quotas) {
    this.api = api;
    this.addresses = addresses;
    this.quotas = quotas;
  }

  /**
   * Runs before every public route. Until the space is known, a site that any space lists may read
   * the answer, so that a misspelt route or space shows as what it is and not as a CORS fault.
   */
  void addHeaders(RoutingContext routed) {
    MultiMap headers =
        routed
            .response()
            .headers()
            .add(HttpHeaders.VARY, "Origin")
            .add(HttpHeaders.CACHE_CONTROL, "no-store")
            .add("X-Content-Type-Options", "nosniff");
    String origin = routed.request().getHeader(HttpHeaders.ORIGIN);
    if (origin != null && api.spaces().isListedAnywhere(origin)) {
      headers
          .add(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
          .add(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "Retry-After");
    }
    routed.next();
  }

  /** A listed site's preflight always passes, so that its request gets a refusal it can read. */
  void preflight(RoutingContext routed) {
    if (!routed.response().headers().contains(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN)) {
      throw unlisted();
    }
    routed
        .response()
        .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE")
        .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, Content-Type")
        .putHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, "86400")
        .setStatusCode(204)
        .end();
  }

  PublicRequest admit(RoutingContext routed, CounterClient client) {
    Fields query = Urls.query(routed.request());
    SpaceSettings space = api.spaces().get(query.text("space"), Reach.ALL);
    if (space.site().origins().isEmpty()) {
      throw new Problem(
          403, "space " + space.space().name() + " lists no origins, so it is closed to browsers");
    }
    String origin = routed.request().getHeader(HttpHeaders.ORIGIN);
    if (origin == null || !space.site().origins().contains(origin)) {
      routed.response().headers().remove(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN);
      if (!routed.request().method().equals(HttpMethod.GET) && !Routes.isHead(routed)) {
        throw unlisted();
      }
    }
    PublicRequest request =
        new PublicRequest(
            routed,
            new Input(
                api,
                client,
                CanonicalLinks.chosen(space.site(), query),
                space.space(),
                Reach.of(space.space().name()),
                true),
            space.site(),
            addresses.client(routed.request()));
    quotas.chargeRequest(request);
    return request;
  }

  private static Problem unlisted() {
    return new Problem(403, "Origin must be one of the space's origins");
  }
}
