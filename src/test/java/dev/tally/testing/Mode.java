package dev.tally.testing;

import io.vertx.core.json.JsonObject;
import java.nio.file.Path;

/** Where a test's Tally keeps its counts. */
public enum Mode {
  EMBEDDED,
  SERVERS;

  /** The settings of a fresh, empty store. */
  public JsonObject config(Path folder) {
    return this == EMBEDDED
        ? new JsonObject().put("data", folder.toString())
        : new JsonObject().put("redisUrl", Servers.redisUrl()).put("mongoUrl", Servers.mongoUrl());
  }
}
