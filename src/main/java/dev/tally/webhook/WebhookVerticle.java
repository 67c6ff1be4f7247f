package dev.tally.webhook;

import static java.util.Objects.requireNonNull;

import dev.tally.async.Sequence;
import dev.tally.command.CounterClient;
import dev.tally.command.ReadCommand;
import dev.tally.config.Backend;
import dev.tally.config.Settings;
import dev.tally.config.SpaceSettings;
import dev.tally.config.WebhookSettings;
import dev.tally.model.Space;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.PoolOptions;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Runs a node's deliveries. Once it has started, the store has every webhook's place. */
public final class WebhookVerticle extends VerticleBase {
  private static final long TICK_MILLIS = 200;
  private static final long GRACE_SECONDS = 3;

  /** Leaves the store's scans to callers, however many webhooks are due at once. */
  private static final int ROUNDS_PER_TICK = 16;

  private final Settings settings;
  private final Function<Context, CounterClient> clients;
  private final InstantSource clock;
  private final MeterRegistry registry;
  private final Deque<Delivery> deliveries = new ArrayDeque<>();

  public WebhookVerticle(
      Settings settings,
      Function<Context, CounterClient> clients,
      InstantSource clock,
      MeterRegistry registry) {
    this.settings = settings;
    this.clients = clients;
    this.clock = clock;
    this.registry = registry;
  }

  @Override
  public Future<?> start() {
    CounterClient client = clients.apply(context);
    // A connection for each, so that one that hangs delays no other on its host.
    int count = settings.spaces().values().stream().mapToInt(each -> each.webhooks().size()).sum();
    HttpClient http = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(count));
    // A data folder has one node, which after a kill need not wait for its own lease to end.
    long node =
        settings.backend() instanceof Backend.Embedded ? 1 : new SecureRandom().nextLong() | 1;
    for (SpaceSettings declared : settings.spaces().values()) {
      Space space = declared.space();
      for (int i = 0; i < declared.webhooks().size(); i++) {
        WebhookSettings webhook = declared.webhooks().get(i);
        deliveries.add(
            new Delivery(
                client,
                clock,
                node,
                space,
                new Receiver(vertx, http, space.name(), webhook),
                new DeliveryReport(registry, space.name(), i, webhook)));
      }
    }
    return Sequence.inGroups(List.copyOf(deliveries), ROUNDS_PER_TICK, Delivery::register)
        .onSuccess(
            registered ->
                vertx.setPeriodic(
                    TICK_MILLIS,
                    id -> client.send(new ReadCommand.FlushedWindows()).onSuccess(this::startDue)));
  }

  /** Goes on where the last tick stopped, so that each gets its turn. */
  private void startDue(Map<Space, Long> flushed) {
    for (int seen = 0, started = 0; seen < deliveries.size() && started < ROUNDS_PER_TICK; seen++) {
      Delivery delivery = deliveries.remove();
      deliveries.add(delivery);
      if (delivery.startIfDue(requireNonNull(flushed.get(delivery.space())))) {
        started++;
      }
    }
  }

  /** An attempt that outlasts the grace is cut off, and made again when its lease has ended. */
  @Override
  public Future<?> stop() {
    return Future.join(deliveries.stream().map(Delivery::stop).toList())
        .timeout(GRACE_SECONDS, TimeUnit.SECONDS)
        .otherwiseEmpty();
  }
}
