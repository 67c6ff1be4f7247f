package dev.tally.bus;

import static io.vertx.core.Future.failedFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.api.Api;
import dev.tally.api.Operation;
import dev.tally.async.VertxInternals;
import dev.tally.command.CounterClient;
import dev.tally.command.CounterVerticle;
import dev.tally.counter.Counters;
import dev.tally.counter.node.Limits;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.MessageConsumer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves every operation to sibling verticles, on a local or a clustered bus. */
public final class BusVerticle extends VerticleBase {
  /** Enough for full batches, and few enough that the last is done long before its deadline. */
  private static final int MAX_RUNNING_EVENTS = 2048;

  private static final long GRACE_MILLIS = 5000;

  private final Api api;
  private final Function<Context, CounterClient> clients;
  private final PrometheusMeterRegistry registry;
  private final String address;
  private final Inbox inbox =
      new Inbox(MAX_RUNNING_EVENTS, Limits.forHeap(Runtime.getRuntime().maxMemory()).waiting());
  private final List<MessageConsumer<?>> consumers = new ArrayList<>();
  private @Nullable LocalCalls tally;
  private boolean stopping;

  public BusVerticle(
      Api api, Function<Context, CounterClient> clients, PrometheusMeterRegistry registry) {
    this.api = api;
    this.clients = clients;
    this.registry = registry;
    address = api.settings().address();
  }

  @Override
  public Future<?> start() {
    CounterClient client = clients.apply(context);
    LocalCalls mine = new LocalCalls(api, context, client);
    if (LocalCalls.of(vertx).putIfAbsent(address, mine) != null) {
      // The bus would deal the messages out between them, and each would count a part.
      return failedFuture(
          new IllegalStateException(
              "address "
                  + address
                  + " is taken by another Tally in this Vert.x; give each its own"));
    }
    tally = mine;
    DroppedMessages drops = new DroppedMessages(registry);
    for (Operation operation : Operation.values()) {
      consume(
          operation.label(),
          message -> inbox.add(new JsonMessage(operation, message, mine, drops)),
          message ->
              new JsonMessage(operation, message, mine, drops).refuse(CounterVerticle.STOPPED));
    }
    Handler<Message<Object>> scrape = message -> message.reply(registry.scrape());
    consume("metrics", scrape, scrape);
    return Future.all(consumers.stream().map(MessageConsumer::completion).toList())
        .compose(registered -> followChanges(client))
        .onFailure(failure -> LocalCalls.of(vertx).removeIfPresent(address, mine));
  }

  /**
   * It is never paused: Vert.x would then keep 1,000 messages and drop the rest uncounted.
   *
   * @param late takes a message that was routed here before the consumer was unregistered, and
   *     arrives after. It must reply at once, since Vert.x goes on to report a timeout.
   */
  private void consume(
      String label, Handler<Message<Object>> handler, Handler<Message<Object>> late) {
    MessageConsumer<Object> consumer = vertx.eventBus().consumer(address + "." + label, handler);
    VertxInternals.onDiscard(consumer, late);
    consumers.add(consumer);
  }

  private Future<?> followChanges(CounterClient client) {
    ChangePublisher publisher =
        new ChangePublisher(
            client,
            vertx
                .eventBus()
                .publisher(
                    address + "." + Changed.LABEL, new DeliveryOptions().setLocalOnly(true)));
    return publisher.publishNews().onSuccess(present -> publishSoon(publisher));
  }

  private void publishSoon(ChangePublisher publisher) {
    if (!stopping) {
      vertx
          .timer(Counters.WATCH_MILLIS, TimeUnit.MILLISECONDS)
          .compose(due -> publisher.publishNews())
          .onComplete(done -> publishSoon(publisher));
    }
  }

  /** The counter verticle still runs, so what has arrived is served if the stores allow. */
  @Override
  public Future<?> stop() {
    stopping = true;
    LocalCalls mine = requireNonNull(tally);
    long timer = vertx.setTimer(GRACE_MILLIS, id -> inbox.abandon(CounterVerticle.STOPPED));
    return Future.join(consumers.stream().map(MessageConsumer::unregister).toList())
        .transform(unregistered -> inbox.drain())
        .andThen(drained -> vertx.cancelTimer(timer))
        .compose(drained -> mine.close(GRACE_MILLIS))
        .andThen(closed -> LocalCalls.of(vertx).removeIfPresent(address, mine));
  }
}
