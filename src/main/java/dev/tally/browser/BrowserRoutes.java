package dev.tally.browser;

import dev.tally.api.Fields;
import dev.tally.config.Scope;
import dev.tally.config.Settings;
import dev.tally.counter.Courier;
import dev.tally.http.Mount;
import dev.tally.http.Urls;
import dev.tally.http.Web;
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
public final class BrowserRoutes implements Mount {
  private static final Logger log = LoggerFactory.getLogger(BrowserRoutes.class);

  private final Vertx vertx;
  private final Web web;
  private final Quotas quotas;
  private final Gate gate;
  private final Assets assets = new Assets();
  private final Semaphore liveRoom = new Semaphore(Live.MAX_WATCHED_IDS);

  public BrowserRoutes(Vertx vertx, Web web) {
    this.vertx = vertx;
    this.web = web;
    Settings settings = web.api().settings();
    quotas = new Quotas(web.api().clock());
    Addresses addresses = new Addresses(settings.trustedProxies(), settings.ipHeader(), log::warn);
    gate = new Gate(settings, addresses, quotas);
    Gauge.builder("tally.live.ids", () -> Live.MAX_WATCHED_IDS - liveRoom.availablePermits())
        .description("Ids watched, summed over all live streams")
        .register(web.registry());
  }

  @Override
  public void mount(Router router, Courier courier) {
    InstantSource clock = web.api().clock();
    Live live = new Live(vertx, courier, clock, liveRoom);
    new PublicRoutes(web, courier, gate, quotas, new Tokens(vertx, courier, clock), live)
        .mount(router);
    Mount.read(router, "/v1/live").handler(routed -> live(routed, live));
    assets.mount(router);
  }

  private void live(RoutingContext routed, Live live) {
    web.guard().require(routed.request(), Scope.READ);
    Fields query = Urls.readQuery(routed.request(), "id", "space");
    Space space = web.api().settings().space(query.text("space")).space();
    live.subscribe(routed, space, Live.ids(space, query), Audience.OWNER).onFailure(routed::fail);
  }
}
