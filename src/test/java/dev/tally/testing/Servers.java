package dev.tally.testing;

import com.google.common.base.Suppliers;
import java.util.UUID;
import java.util.function.Supplier;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/**
 * One Redis and one MongoDB for all tests of a JVM, started on first use: containers where a Docker
 * engine answers, else the programs on PATH. A test that harms a server starts its own.
 */
public final class Servers {
  private static final Supplier<String> REDIS =
      Suppliers.memoize(() -> address("redis:8", 6379, RedisProcess::started));
  private static final Supplier<String> MONGO =
      Suppliers.memoize(() -> address("mongo:8", 27017, MongoProcess::started));

  private Servers() {}

  /** The shared Redis. Each store prefixes its keys with its own id, so tests do not meet. */
  public static String redisUrl() {
    return "redis://" + REDIS.get();
  }

  /** A fresh database on the shared MongoDB. */
  public static String mongoUrl() {
    return "mongodb://" + MONGO.get() + "/test_" + UUID.randomUUID().toString().replace("-", "");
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
