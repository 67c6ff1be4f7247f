package dev.tally.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the YAML file. Variables are filled into parsed values, so what they hold is never YAML. No
 * message quotes the file, which may hold keys.
 */
final class SettingsFile {
  private static final YAMLFactory YAML =
      YAMLFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
          .build();

  private static final String ESCAPE = "$${";

  /** The escape, a variable, or a start of one that goes wrong. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_][A-Za-z0-9_]*)})?");

  private final Path file;
  private final YAMLParser parser;
  private final Map<String, String> environment;

  private SettingsFile(Path file, YAMLParser parser, Map<String, String> environment) {
    this.file = file;
    this.parser = parser;
    this.environment = environment;
  }

  static JsonObject read(Path file, Map<String, String> environment) {
    try (YAMLParser parser = YAML.createParser(Files.readAllBytes(file))) {
      return new SettingsFile(file, parser, environment).document();
    } catch (JsonProcessingException e) {
      throw malformed(file, e);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot read the settings file "
              + file
              + " (TALLY_CONFIG, --config): "
              + e.getClass().getSimpleName(),
          e);
    }
  }

  private JsonObject document() throws IOException {
    Object root = parser.nextToken() == null ? null : value();
    if (root != null && !(root instanceof JsonObject)) {
      throw new IllegalArgumentException(file + " must be a mapping of keys to values");
    }
    while (parser.nextToken() != null) {
      if (parser.currentToken() != JsonToken.VALUE_NULL) {
        throw mistake("the file must be one document, with no --- between its settings");
      }
    }
    return root == null ? new JsonObject() : (JsonObject) root;
  }

  private @Nullable Object value() throws IOException {
    if (parser.isCurrentAlias()) {
      // The parser gives an alias's name as its value, which would make that name a valid key.
      throw mistake("aliases are not read; repeat the value, or use a variable");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> mapping();
      case START_ARRAY -> list();
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
      default ->
          PLACEHOLDER
              .matcher(parser.getText())
              .replaceAll(found -> Matcher.quoteReplacement(fill(found)));
    };
  }

  private JsonObject mapping() throws IOException {
    JsonObject mapping = new JsonObject();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      mapping.put(key, value());
    }
    return mapping;
  }

  private JsonArray list() throws IOException {
    JsonArray list = new JsonArray();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      list.add(value());
    }
    return list;
  }

  private String fill(MatchResult placeholder) {
    String name = placeholder.group(1);
    if (placeholder.group().equals(ESCAPE)) {
      return "${";
    } else if (name == null) {
      throw mistake("${ must begin a variable such as ${WRITE_KEY}; write $${ for the text itself");
    }
    String value = environment.get(name);
    if (value == null) {
      throw mistake("the variable " + name + " is not set");
    }
    return value;
  }

  private IllegalArgumentException mistake(String cause) {
    return new IllegalArgumentException(
        file + ", line " + parser.currentTokenLocation().getLineNr() + ": " + cause);
  }

  private static IllegalArgumentException malformed(Path file, JsonProcessingException e) {
    String message = e.getOriginalMessage();
    // The parser's indented lines quote the file.
    String cause =
        message.lines().filter(line -> !line.startsWith(" ")).collect(Collectors.joining(": "));
    String hint = message.contains("${") ? "; within { } or [ ], put a variable in quotes" : "";
    return new IllegalArgumentException(
        file + " is not valid YAML near line " + e.getLocation().getLineNr() + ": " + cause + hint,
        e);
  }
}
