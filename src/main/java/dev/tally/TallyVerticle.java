package dev.tally;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.api.Api;
import dev.tally.api.Json;
import dev.tally.async.ErrorWatch;
import dev.tally.browser.BrowserRoutes;
import dev.tally.bus.BusVerticle;
import dev.tally.command.CounterClient;
import dev.tally.command.CounterVerticle;
import dev.tally.command.FlushTimer;
import dev.tally.config.ApiKey;
import dev.tally.config.Backend;
import dev.tally.config.Settings;
import dev.tally.config.SpaceDirectory;
import dev.tally.counter.node.Stores;
import dev.tally.http.AdminRoutes;
import dev.tally.http.HttpServices;
import dev.tally.http.HttpVerticle;
import dev.tally.http.MetricsPage;
import dev.tally.http.Routes;
import dev.tally.mongo.Mongo;
import dev.tally.redis.RedisJournal;
import dev.tally.redis.RedisLink;
import dev.tally.sqlite.Sqlite;
import dev.tally.webhook.WebhookVerticle;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tally as one verticle. Its deployment's config has the shape of the YAML file, and {@code
 * "http":false} leaves out the server.
 */
public final class TallyVerticle extends VerticleBase {
  private static final AtomicInteger FREE_PORTS = new AtomicInteger();

  private final InstantSource clock;
  private final FlushTimer timer;
  private final boolean bus;
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final List<HttpVerticle> servers = new CopyOnWriteArrayList<>();
  private final ErrorWatch errors = new ErrorWatch();
  private final MetricsPage metrics = new MetricsPage(registry);

  public TallyVerticle() {
    this(InstantSource.system());
  }

  /** With the clock that days and cooldowns follow, such as one that a test moves. */
  public TallyVerticle(InstantSource clock) {
    this(clock, FlushTimer.PERIODIC, true);
  }

  /**
   * @param bus whether to serve sibling verticles, which the runnable jar has none of
   */
  public TallyVerticle(InstantSource clock, FlushTimer timer, boolean bus) {
    this.clock = clock;
    this.timer = timer;
    this.bus = bus;
  }

  /** The port that it listens on, once it is deployed with a server. */
  public int port() {
    return servers.get(0).actualPort();
  }

  /**
   * The {@link Error} after which this node must be restarted, or null. The health probes fail once
   * there is one.
   */
  public @Nullable Error error() {
    return errors.error();
  }

  @Override
  public Future<?> start() {
    Settings settings = Settings.read(config());
    // Jackson takes a tenth of a second to load, which passes while the stores open.
    vertx.executeBlocking(() -> Json.write(Map.of()), false);
    Promise<String> started = Promise.promise();
    vertx.setPeriodic(
        ErrorWatch.PERIOD_MILLIS,
        id -> Optional.ofNullable(errors.error()).ifPresent(started::tryFail));
    deployCounter(settings).onComplete(started::tryComplete, started::tryFail);
    return started.future().onFailure(failure -> stop());
  }

  @Override
  public Future<?> stop() {
    metrics.close();
    return succeededFuture();
  }

  /** The transports are children of the counter verticle, so they stop before its last flush. */
  private Future<String> deployCounter(Settings settings) {
    SpaceDirectory spaces = new SpaceDirectory();
    return vertx.deployVerticle(
        new CounterVerticle(
            new CounterVerticle.Setup(
                settings,
                spaces,
                owner -> {
                  errors.guard(owner.getOrCreateContext());
                  return open(owner, settings.backend());
                },
                timer,
                clock,
                registry),
            clients -> deployTransports(new Api(settings, spaces, clock), clients)));
  }

  private static Future<Stores> open(Vertx vertx, Backend backend) {
    if (backend instanceof Backend.Embedded embedded) {
      return Sqlite.open(vertx, embedded.folder());
    }
    Backend.Servers servers = (Backend.Servers) backend;
    RedisLink redis = new RedisLink(vertx, servers);
    return Mongo.open(vertx, servers.mongoUrl())
        .map(
            mongo ->
                new Stores(
                    space -> new RedisJournal(redis, space),
                    mongo.store(),
                    mongo.indexes(),
                    () -> Future.join(redis.close(), mongo.closer().get())));
  }

  private Future<?> deployTransports(Api api, Function<Context, CounterClient> clients) {
    Function<Context, CounterClient> guarded =
        caller -> {
          errors.guard(caller);
          return clients.apply(caller);
        };
    // Webhooks come first, so that a new one misses no like that this node takes.
    return vertx
        .deployVerticle(new WebhookVerticle(api, guarded, registry))
        .compose(deployed -> deployServers(api, guarded));
  }

  private Future<?> deployServers(Api api, Function<Context, CounterClient> guarded) {
    Future<?> siblings =
        bus ? vertx.deployVerticle(new BusVerticle(api, guarded, registry)) : succeededFuture();
    if (!api.settings().http()) {
      return siblings;
    }
    return siblings
        .compose(deployed -> vertx.executeBlocking(() -> keys(api.settings())))
        .compose(keys -> deployHttp(HttpServices.of(api, keys, registry, metrics), guarded));
  }

  private static List<ApiKey> keys(Settings settings) throws IOException {
    List<ApiKey> keys = new ArrayList<>(settings.keys());
    if (settings.makesKey() && settings.backend() instanceof Backend.Embedded embedded) {
      keys.add(ApiKey.keptIn(embedded.folder()));
    }
    return keys;
  }

  private Future<?> deployHttp(HttpServices http, Function<Context, CounterClient> clients) {
    List<Routes> mounts = List.of(new BrowserRoutes(vertx, http), new AdminRoutes(http));
    int port =
        http.api().settings().port() == 0
            ? FREE_PORTS.decrementAndGet()
            : http.api().settings().port();
    // One counter loop keeps up with about four loops of HTTP.
    int instances = Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));
    return vertx.deployVerticle(
        () -> {
          HttpVerticle server = new HttpVerticle(http, clients, mounts, errors, port);
          servers.add(server);
          return server;
        },
        new DeploymentOptions().setInstances(instances));
  }
}
