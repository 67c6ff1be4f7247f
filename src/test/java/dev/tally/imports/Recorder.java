package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.model.Problem;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Keeps what is sent, and can lose a request or its answer, which a real service will not on cue.
 */
final class Recorder implements Destination {
  final List<String> applied = new ArrayList<>();
  BooleanSupplier fails = () -> false;
  private final Map<String, Progress> batches = new HashMap<>();

  @Override
  public synchronized Progress progress(String name) {
    return batches.getOrDefault(name, new Progress(0, ""));
  }

  @Override
  public synchronized Receipt send(String name, byte[] json) {
    maybeFail();
    JsonObject batch = new JsonObject(new String(json, UTF_8));
    if (progress(name).lines() != batch.getLong("from")) {
      return new Receipt(false, null);
    }
    batches.put(name, new Progress(batch.getLong("lines"), batch.getString("digest")));
    JsonArray items = batch.getJsonArray("events", batch.getJsonArray("baselines"));
    items.forEach(item -> applied.add(item.toString().replace('"', '\'')));
    maybeFail();
    return new Receipt(true, Collections.nCopies(items.size(), new Result(null, null, null, null)));
  }

  @Override
  public void flush() {}

  private void maybeFail() {
    if (fails.getAsBoolean()) {
      throw Problem.unavailable("away");
    }
  }
}
