package dev.tally.redis;

import com.google.common.primitives.Ints;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a server says of itself in INFO. A field that it hides counts in its favour. */
record ServerInfo(Map<String, String> fields) {
  private static final int OLDEST_MAJOR_VERSION = 7;

  static ServerInfo parse(String info) {
    return new ServerInfo(
        info.lines()
            .map(line -> line.split(":", 2))
            .filter(parts -> parts.length == 2)
            .collect(
                Collectors.toMap(parts -> parts[0], parts -> parts[1], (first, later) -> first)));
  }

  String runId() {
    return field("run_id");
  }

  boolean isLoading() {
    return field("loading").equals("1");
  }

  boolean isReplica() {
    return field("role").equals("slave");
  }

  boolean lacksAppendOnlyFile() {
    return field("aof_enabled").equals("0");
  }

  /** Why it cannot hold a journal, with the remedy. */
  Optional<String> objection() {
    String version = field("redis_version");
    Integer major = Ints.tryParse(version.split("\\.", 2)[0]);
    String policy = field("maxmemory_policy");
    if (major != null && major < OLDEST_MAJOR_VERSION) {
      return Optional.of("it is version " + version + ", and Tally needs 7.0 or later");
    } else if (field("redis_mode").equals("sentinel")) {
      return Optional.of("it is a Sentinel; set TALLY_REDIS_MODE to sentinel");
    } else if (isReplica()) {
      return Optional.of("it is a replica, which takes no writes; give the master's address");
    } else if (policy.startsWith("allkeys-")) {
      // The volatile policies drop only keys with a TTL, and Tally's have none.
      return Optional.of(
          "its maxmemory-policy is "
              + policy
              + ", which may drop counts; set maxmemory-policy to noeviction or a volatile-* policy");
    }
    return Optional.empty();
  }

  private String field(String name) {
    return fields.getOrDefault(name, "");
  }
}
