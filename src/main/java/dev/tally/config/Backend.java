package dev.tally.config;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where counts are kept. */
public sealed interface Backend {
  record Embedded(Path folder) implements Backend {}

  /**
   * @param redisUrls one server, or the Sentinels, or some nodes of a Cluster
   * @param redisMaster the name that the Sentinels know it by
   * @param sentinelLogin what precedes the host in a Sentinel's URL, if not what the master takes
   */
  record Servers(
      List<URI> redisUrls,
      RedisMode redisMode,
      String redisMaster,
      Optional<String> sentinelLogin,
      String mongoUrl)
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
