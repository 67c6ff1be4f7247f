package dev.tally.store;

import dev.tally.config.Backend;
import dev.tally.counter.node.Stores;
import dev.tally.journal.Journal;
import dev.tally.journal.MemoryJournal;
import dev.tally.mongo.Mongo;
import dev.tally.redis.RedisJournal;
import dev.tally.redis.RedisLink;
import dev.tally.sqlite.Sqlite;
import dev.tally.testing.Servers;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a contract on the real stores, and on the fakes that the simulation relies on. */
@ParameterizedClass
@EnumSource(EveryBackend.Kind.class)
public abstract class EveryBackend {
  public enum Kind {
    MEMORY,
    SQLITE,
    REDIS_AND_MONGO
  }

  private static final AtomicInteger SPACES = new AtomicInteger();

  public @TempDir static Path folder;
  public static Stores stores;
  protected static String redisUrl;
  private static Context context;

  public @Parameter Kind kind;

  /** Each test has its own, and a neighbour whose name begins alike. */
  public final String space = "space" + SPACES.incrementAndGet() + "x";

  public final String neighbour = space + "2";

  @BeforeParameterizedClassInvocation
  static void openStores(Kind kind) {
    Vertx vertx = Vertx.vertx();
    context = vertx.getOrCreateContext();
    stores =
        switch (kind) {
          case MEMORY -> inMemory();
          case SQLITE -> await(() -> Sqlite.open(vertx, folder));
          case REDIS_AND_MONGO -> onServers(vertx, Servers.redisUrl(), Servers.mongoUrl());
        };
  }

  private static Stores inMemory() {
    MemoryStore store = new MemoryStore();
    Map<String, Journal> journals = new HashMap<>();
    return new Stores(
        space -> journals.computeIfAbsent(space, absent -> new MemoryJournal(16)),
        store,
        store,
        Future::succeededFuture);
  }

  private static Stores onServers(Vertx vertx, String url, String mongoUrl) {
    redisUrl = url;
    RedisLink redis =
        new RedisLink(
            vertx,
            new Backend.Servers(
                List.of(URI.create(redisUrl)),
                Backend.RedisMode.SINGLE,
                "",
                Optional.empty(),
                mongoUrl));
    Mongo mongo = await(() -> Mongo.open(vertx, mongoUrl));
    return new Stores(
        space -> new RedisJournal(redis, space),
        mongo.store(),
        mongo.indexes(),
        () -> Future.join(redis.close(), mongo.closer().get()));
  }

  @AfterParameterizedClassInvocation
  static void closeStores() {
    await(() -> stores.closer().get().mapEmpty());
    context.owner().close().await();
  }

  /** Makes the call on the stores' context. */
  protected static <T> T await(Supplier<Future<T>> call) {
    Promise<T> result = Promise.promise();
    context.runOnContext(
        turn -> Future.succeededFuture().compose(start -> call.get()).onComplete(result));
    try {
      return result.future().await(Duration.ofMinutes(1));
    } catch (TimeoutException e) {
      throw new AssertionError("the call never ended", e);
    }
  }
}
