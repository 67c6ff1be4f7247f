package dev.tally.browser;

import dev.tally.api.Fields;
import dev.tally.api.Input;
import dev.tally.command.CounterClient;
import dev.tally.config.Reach;
import dev.tally.config.Scope;
import dev.tally.config.Settings;
import dev.tally.http.HttpServices;
import dev.tally.http.Routes;
import dev.tally.http.Urls;
import dev.tally.model.Space;
import io.micrometer.core.instrument.Gauge;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.InstantSource;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The public routes, live counts, the script and the dashboard. It holds what the HTTP verticles of
 * a node share, and gives each its own handlers.
 */
public final class BrowserRoutes implements Routes {
  private static final Logger log = LoggerFactory.getLogger(BrowserRoutes.class);

  private final Vertx vertx;
  private final HttpServices http;
  private final Quotas quotas;
  private final OriginPolicy origins;
  private final Assets assets = new Assets();
  private final Semaphore liveRoom = new Semaphore(LiveCounts.MAX_WATCHED_IDS);

  public BrowserRoutes(Vertx vertx, HttpServices http) {
    this.vertx = vertx;
    this.http = http;
    Settings settings = http.api().settings();
    quotas = new Quotas(http.api().clock());
    Addresses addresses = new Addresses(settings.trustedProxies(), settings.ipHeader(), log::warn);
    origins = new OriginPolicy(http.api(), addresses, quotas);
    Gauge.builder("tally.live.ids", () -> LiveCounts.MAX_WATCHED_IDS - liveRoom.availablePermits())
        .description("Ids watched, summed over all live streams")
        .register(http.registry());
  }

  @Override
  public void mount(Router router, CounterClient client) {
    InstantSource clock = http.api().clock();
    LiveCounts live = new LiveCounts(vertx, client, http.api().spaces(), clock, liveRoom);
    new PublicRoutes(http, client, origins, quotas, new Tokens(vertx, client, clock), live)
        .mount(router);
    Routes.read(router, "/v1/live").handler(routed -> live(routed, client, live));
    assets.mount(router);
  }

  private void live(RoutingContext routed, CounterClient client, LiveCounts live) {
    Reach reach = http.auth().require(routed.request(), Scope.READ).reach();
    Fields query = Urls.readQuery(routed.request(), "id", "space");
    Space space = http.api().spaces().get(query.text("space"), reach).space();
    live.subscribe(
            routed,
            space,
            LiveCounts.ids(new Input(http.api(), client, query, space, reach, false)),
            Audience.OWNER)
        .onFailure(routed::fail);
  }
}
