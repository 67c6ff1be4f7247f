package dev.tally.testing;

import com.google.common.base.Suppliers;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.mongo.MongoClient;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.Request;
import java.util.UUID;
import java.util.function.Supplier;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/**
 * One Redis and one MongoDB for all tests of a JVM, started on first use: containers where a Docker
 * engine answers, else the programs on PATH. A test that harms a server starts its own. What a test
 * or a class stores here is removed when it ends, by {@link StoreCleanup}.
 */
public final class Servers {
  /** What Docker gives a container. Each collection and each index takes one. */
  private static final int OPEN_FILES = 1024;

  private static final Supplier<String> REDIS =
      Suppliers.memoize(() -> address("redis:8", 6379, RedisProcess::started));
  private static final Supplier<String> MONGO =
      Suppliers.memoize(() -> address("mongo:7", 27017, Servers::mongod));

  private Servers() {}

  /** The shared Redis. Each store prefixes its keys with its own id, so tests do not meet. */
  public static String redisUrl() {
    String url = "redis://" + REDIS.get();
    StoreCleanup.add(url, vertx -> emptyRedis(vertx, url));
    return url;
  }

  /** A fresh database on the shared MongoDB. */
  public static String mongoUrl() {
    String url =
        "mongodb://" + MONGO.get() + "/test_" + UUID.randomUUID().toString().replace("-", "");
    StoreCleanup.add(url, vertx -> dropDatabase(vertx, url));
    return url;
  }

  public static Future<?> emptyRedis(Vertx vertx, String url) {
    Redis client = Redis.createClient(vertx, url);
    return client.send(Request.cmd(Command.FLUSHALL)).eventually(client::close);
  }

  /** A dropped database's files stay open until a checkpoint, which by itself takes a minute. */
  private static Future<?> dropDatabase(Vertx vertx, String url) {
    return command(vertx, url, "dropDatabase")
        .compose(dropped -> command(vertx, "mongodb://" + MONGO.get() + "/admin", "fsync"));
  }

  private static Future<?> command(Vertx vertx, String url, String name) {
    MongoClient client = MongoClient.create(vertx, JsonObject.of("connection_string", url));
    return client.runCommand(name, JsonObject.of(name, 1)).eventually(client::close);
  }

  private static Child mongod() {
    MongoProcess mongod = MongoProcess.mongod().withOpenFiles(OPEN_FILES);
    mongod.start();
    return mongod;
  }

  private static String address(String image, int port, Supplier<Child> local) {
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      return local.get().address();
    }
    GenericContainer<?> container = new GenericContainer<>(image).withExposedPorts(port);
    container.start();
    return container.getHost() + ":" + container.getMappedPort(port);
  }
}
