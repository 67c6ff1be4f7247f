package dev.tally.command;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Loop;
import dev.tally.config.Settings;
import dev.tally.config.SpaceDirectory;
import dev.tally.counter.Counters;
import dev.tally.counter.node.Limits;
import dev.tally.counter.node.Stores;
import dev.tally.model.Problem;
import dev.tally.query.Rankings;
import dev.tally.spaces.SpaceCatalog;
import dev.tally.spaces.SpaceListing;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the counters on one event loop: takes commands from the bus, and flushes on a timer. */
public final class CounterVerticle extends VerticleBase implements Loop {
  public static final Problem STOPPED = Problem.unavailable("the service is stopping");

  private static final Logger log = LoggerFactory.getLogger(CounterVerticle.class);
  private static final Duration LAST_FLUSH = Duration.ofSeconds(20);

  /**
   * @param directory filled before any caller is deployed, and kept current
   * @param opener opens the stores, on this verticle's context
   */
  public record Setup(
      Settings settings,
      SpaceDirectory directory,
      Function<Vertx, Future<Stores>> opener,
      FlushTimer timer,
      InstantSource clock,
      MeterRegistry registry) {}

  private final Setup setup;
  private final Function<Function<Context, CounterClient>, Future<?>> callers;
  private final String address = "tally.counter." + UUID.randomUUID();
  private Supplier<Future<?>> shutdown = Future::succeededFuture;
  private boolean stopping;

  /**
   * @param callers deploys the verticles that send commands, given a client for any context
   */
  public CounterVerticle(
      Setup setup, Function<Function<Context, CounterClient>, Future<?>> callers) {
    this.setup = setup;
    this.callers = callers;
  }

  @Override
  public Future<?> start() {
    return setup
        .opener()
        .apply(vertx)
        .compose(
            stores ->
                SpaceListing.read(stores.store())
                    .compose(listing -> start(stores, listing))
                    .recover(
                        failure ->
                            stores.closer().get().transform(closed -> failedFuture(failure))));
  }

  private Future<Void> start(Stores stores, SpaceListing listing) {
    Limits limits = Limits.forHeap(Runtime.getRuntime().maxMemory());
    Counters counters =
        new Counters(
            listing.required(setup.settings()),
            stores,
            limits,
            this,
            setup.clock(),
            new SecureRandom(),
            setup.registry());
    long watch = vertx.setPeriodic(Counters.WATCH_MILLIS, id -> counters.watch());
    SpaceCatalog catalog = new SpaceCatalog(setup.settings(), counters, setup.directory());
    return counters
        .start()
        .compose(started -> catalog.start(listing))
        .compose(
            started -> {
              Rankings rankings = new Rankings(limits);
              long poll =
                  vertx.setPeriodic(
                      SpaceCatalog.POLL_MILLIS,
                      id -> {
                        catalog.poll();
                        rankings.keepUp(setup.clock().millis());
                      });
              setup
                  .timer()
                  .start(
                      context,
                      setup.settings().flushInterval(),
                      () -> {
                        if (!stopping) {
                          counters.onTimer();
                        }
                      });
              shutdown =
                  () -> {
                    vertx.cancelTimer(poll);
                    return flushLast(counters)
                        .andThen(over -> vertx.cancelTimer(watch))
                        .eventually(() -> stores.closer().get().mapEmpty());
                  };
              Command.Target target = new Command.Target(counters, catalog, rankings);
              vertx.eventBus().registerCodec(new CounterClient.Codec(address));
              return vertx
                  .eventBus()
                  .<CounterClient.Requests>localConsumer(
                      address, message -> run(message.body(), target))
                  .completion();
            })
        .compose(listening -> callers.apply(caller -> new CounterClient(caller, address)))
        .onFailure(failure -> vertx.eventBus().unregisterCodec(address))
        .mapEmpty();
  }

  private void run(CounterClient.Requests requests, Command.Target target) {
    requests.all().forEach(request -> requests.replies().serve(request, target, this));
  }

  @Override
  public Future<?> stop() {
    vertx.eventBus().unregisterCodec(address);
    stopping = true;
    return shutdown.get();
  }

  private Future<Void> flushLast(Counters counters) {
    Promise<Void> flushed = Promise.promise();
    long timer = vertx.setTimer(LAST_FLUSH.toMillis(), id -> flushed.tryFail("it took too long"));
    counters.stop().onComplete(flushed::tryComplete, flushed::tryFail);
    return flushed
        .future()
        .andThen(done -> vertx.cancelTimer(timer))
        .recover(
            failure -> {
              log.warn(
                  "The last flush failed; its events stay in the journal for the next start. Cause: {}",
                  failure.getMessage());
              return succeededFuture();
            });
  }

  @Override
  public void soon(Runnable task) {
    context.runOnContext(turn -> task.run());
  }

  @Override
  public void after(long millis, Runnable task) {
    vertx.setTimer(millis, id -> task.run());
  }

  @Override
  public <T> Future<T> offload(Callable<T> work) {
    return context.executeBlocking(work, false);
  }

  @Override
  public long millis() {
    return System.nanoTime() / 1_000_000;
  }
}
