package dev.tally.config;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** Where counts are kept. */
public sealed interface Backend {
  record Embedded(Path folder) implements Backend {}

  /**
   * @param redisUrls one server, or the Sentinels, or some nodes of a Cluster
   * @param redisMaster the name that the Sentinels know it by
   */
  record Servers(List<URI> redisUrls, RedisMode redisMode, String redisMaster, String mongoUrl)
      implements Backend {
    @Override
    public String toString() {
      return "Redis and MongoDB"; // The URLs hold passwords.
    }
  }

  enum RedisMode {
    SINGLE,
    SENTINEL,
    CLUSTER
  }
}
