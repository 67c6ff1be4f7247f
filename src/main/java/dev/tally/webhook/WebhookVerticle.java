package dev.tally.webhook;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.tally.api.Api;
import dev.tally.async.Sequence;
import dev.tally.async.VertxInternals;
import dev.tally.command.CounterClient;
import dev.tally.command.ReadCommand;
import dev.tally.config.Backend;
import dev.tally.config.SpaceSettings;
import dev.tally.config.WebhookSettings;
import dev.tally.model.Space;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.PoolOptions;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node's deliveries. Once it has started, the store has every webhook's place. */
public final class WebhookVerticle extends VerticleBase {
  private static final Logger log = LoggerFactory.getLogger(WebhookVerticle.class);
  private static final long TICK_MILLIS = 200;
  private static final long GRACE_SECONDS = 3;

  /** Leaves the store's scans to callers, however many webhooks are due at once. */
  private static final int ROUNDS_PER_TICK = 16;

  private static final int MAX_CONNECTIONS_PER_HOST = 1000;

  private final Api api;
  private final Function<Context, CounterClient> clients;
  private final MeterRegistry registry;
  private final long node;

  /** A connection for each, so that one that hangs delays no other on its host. */
  private final Supplier<HttpClient> http =
      Suppliers.memoize(
          () ->
              vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS_PER_HOST)));

  private final Map<SpaceSettings, List<Delivery>> bySpace = new HashMap<>();
  private final Deque<Delivery> deliveries = new ArrayDeque<>();

  public WebhookVerticle(
      Api api, Function<Context, CounterClient> clients, MeterRegistry registry) {
    this.api = api;
    this.clients = clients;
    this.registry = registry;
    // A data folder has one node, which after a kill need not wait for its own lease to end.
    node =
        api.settings().backend() instanceof Backend.Embedded
            ? 1
            : new SecureRandom().nextLong() | 1;
  }

  @Override
  public Future<?> start() {
    CounterClient client = clients.apply(context);
    api.spaces()
        .follow(
            () -> {
              Promise<Void> followed = VertxInternals.promiseOn(vertx.getOrCreateContext());
              context.runOnContext(turn -> follow(client).onComplete(followed));
              return followed.future();
            });
    vertx.setPeriodic(
        TICK_MILLIS,
        id -> {
          if (!deliveries.isEmpty()) {
            client.send(new ReadCommand.FlushedWindows()).onSuccess(this::startDue);
          }
        });
    return follow(client);
  }

  /** The deliveries of a space that has changed are made anew, and go on from their notes. */
  private Future<Void> follow(CounterClient client) {
    Set<SpaceSettings> wanted =
        api.spaces().all().stream()
            .filter(space -> !space.webhooks().isEmpty())
            .collect(Collectors.toSet());
    List<Delivery> ended = new ArrayList<>();
    Sets.difference(bySpace.keySet(), wanted)
        .immutableCopy()
        .forEach(space -> ended.addAll(requireNonNull(bySpace.remove(space))));
    deliveries.removeAll(Set.copyOf(ended));
    Future<?> stopped = stop(ended);
    List<Delivery> begun = new ArrayList<>();
    Sets.difference(wanted, bySpace.keySet())
        .immutableCopy()
        .forEach(
            space ->
                begun.addAll(
                    bySpace.computeIfAbsent(space, absent -> deliveriesOf(space, client))));
    return stopped
        .compose(
            over ->
                Sequence.inGroups(
                    Stream.concat(deliveries.stream(), begun.stream()).toList(),
                    ROUNDS_PER_TICK,
                    Delivery::register))
        .andThen(registered -> begun.stream().filter(Delivery::isWanted).forEach(deliveries::add));
  }

  private List<Delivery> deliveriesOf(SpaceSettings settings, CounterClient client) {
    Space space = settings.space();
    if (settings.webhooks().get(0).paused()) {
      log.warn(
          "Space {}: its webhooks were set in another store, so they are paused until they are set again",
          space.name());
      return List.of();
    }
    List<Delivery> all = new ArrayList<>();
    for (WebhookSettings webhook : settings.webhooks()) {
      all.add(
          new Delivery(
              client,
              api.clock(),
              node,
              space,
              new Receiver(vertx, http.get(), space.name(), webhook),
              new DeliveryReport(registry, space.name(), all.size(), webhook)));
    }
    return all;
  }

  /** Goes on where the last tick stopped, so that each gets its turn. */
  private void startDue(Map<Space, Long> flushed) {
    for (int seen = 0, started = 0; seen < deliveries.size() && started < ROUNDS_PER_TICK; seen++) {
      Delivery delivery = deliveries.remove();
      deliveries.add(delivery);
      Long upTo = flushed.get(delivery.space());
      if (upTo != null && delivery.startIfDue(upTo)) {
        started++;
      }
    }
  }

  @Override
  public Future<?> stop() {
    return stop(deliveries);
  }

  /** An attempt that outlasts the grace is made again when its lease has ended. */
  private static Future<?> stop(Collection<Delivery> some) {
    return some.isEmpty()
        ? succeededFuture()
        : VertxInternals.timeout(
                Future.join(some.stream().map(Delivery::stop).toList()), GRACE_SECONDS)
            .otherwiseEmpty();
  }
}
