package dev.tally.cli;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.tally.config.Setting;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays the sources of settings over one another: flags, the environment, the file. */
final class Sources {
  private Sources() {}

  static JsonObject merge(
      Map<Setting, String> flags, Map<String, String> environment, @Nullable Path file) {
    JsonObject config = file == null ? new JsonObject() : read(file);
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

  private static JsonObject read(Path file) {
    YAMLMapper mapper =
        YAMLMapper.builder().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).build();
    try {
      var tree = mapper.readTree(Files.readAllBytes(file));
      if (!tree.isObject() && !tree.isMissingNode() && !tree.isNull()) {
        throw new IllegalArgumentException(file + " must be a mapping of keys to values");
      }
      return tree.isObject() ? new JsonObject(tree.toString()) : new JsonObject();
    } catch (JsonProcessingException e) {
      // The parser's indented lines quote the file, which may hold keys.
      String cause =
          e.getOriginalMessage()
              .lines()
              .filter(line -> !line.startsWith(" "))
              .collect(Collectors.joining(": "));
      throw new IllegalArgumentException(
          file + " is not valid YAML near line " + e.getLocation().getLineNr() + ": " + cause, e);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot read the settings file "
              + file
              + " (TALLY_CONFIG, --config): "
              + e.getClass().getSimpleName(),
          e);
    }
  }
}
