package dev.tally.cli;

import dev.tally.config.Setting;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays the sources of settings over one another: flags, the environment, the file. */
final class Sources {
  private Sources() {}

  static JsonObject merge(
      Map<Setting, String> flags, Map<String, String> environment, @Nullable Path file) {
    JsonObject config = file == null ? new JsonObject() : SettingsFile.read(file, environment);
    for (Setting setting : Setting.values()) {
      String variable = environment.getOrDefault(setting.variable(), "");
      // Kubernetes sets TALLY_PORT=tcp://… in every pod beside a Service named tally.
      if (!variable.isEmpty() && !(setting == Setting.PORT && variable.startsWith("tcp://"))) {
        config.put(setting.key(), variable);
      }
    }
    flags.forEach((setting, value) -> config.put(setting.key(), value));
    return config;
  }
}
