package dev.tally.faults;

import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** One keyed event of the load. Only a view may lack a user. */
record Write(String type, String content, @Nullable String user, String key) {
  boolean isView() {
    return type.equals("view");
  }

  JsonObject json() {
    JsonObject event = JsonObject.of("type", type, "content", content, "key", key);
    return user == null ? event : event.put("user", user);
  }
}
