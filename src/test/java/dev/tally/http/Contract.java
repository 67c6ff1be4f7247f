package dev.tally.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.Draft;
import io.vertx.json.schema.JsonSchema;
import io.vertx.json.schema.JsonSchemaOptions;
import io.vertx.json.schema.OutputFormat;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.Validator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** An OpenAPI file, read strictly: a field that a schema does not name is a fault. */
final class Contract {
  private static final JsonSchemaOptions OPTIONS =
      new JsonSchemaOptions()
          .setDraft(Draft.DRAFT202012)
          .setBaseUri("https://tally.example")
          .setOutputFormat(OutputFormat.Basic);

  private final JsonNode file;
  private final Map<String, Entry> operations = new LinkedHashMap<>();

  Contract(String yaml) throws IOException {
    file = new YAMLMapper().readTree(yaml);
    for (JsonNode schema : file.at("/components/schemas")) {
      if (schema.has("properties")) {
        ((ObjectNode) schema).put("additionalProperties", false);
      }
    }
    for (var path : file.get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        operations.put(
            method.getValue().get("operationId").asText(),
            new Entry(method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue()));
      }
    }
  }

  Set<String> operationIds() {
    return operations.keySet();
  }

  Entry operation(String id) {
    assertThat(operationIds()).contains(id);
    return operations.get(id);
  }

  JsonNode schema(String name) {
    return file.at("/components/schemas/" + name);
  }

  void check(JsonNode schema, String json) {
    JsonObject root = new JsonObject(schema.toString());
    JsonObject schemas = new JsonObject(file.at("/components/schemas").toString());
    String inlined = root.put("$defs", schemas).encode().replace("#/components/schemas", "#/$defs");
    OutputUnit result =
        Validator.create(JsonSchema.of(new JsonObject(inlined)), OPTIONS)
            .validate(Json.decodeValue(json));
    assertThat(result.getValid()).as("%s: %s", json, result).isTrue();
  }

  private JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? file.at(node.get("$ref").asText().substring(1)) : node;
  }

  /** One operation of the file. */
  final class Entry {
    final String method;
    final String path;
    private final JsonNode node;

    private Entry(String method, String path, JsonNode node) {
      this.method = method;
      this.path = path;
      this.node = node;
    }

    /** Empty if it needs no API key. */
    String scope() {
      return node.path("x-scope").asText();
    }

    /** Whether it takes a browser's token, and not an API key. */
    boolean takesToken() {
      return node.path("security").findValue("token") != null;
    }

    /** Whether it takes only a logged-in user's token. */
    boolean takesJwt() {
      return node.path("security").findValue("jwt") != null;
    }

    boolean isEventStream() {
      return node.at("/responses/200/content").has("text/event-stream");
    }

    /** The names of its parameters and of its body's fields. */
    Set<String> fields() {
      Set<String> names = new TreeSet<>();
      node.path("parameters").forEach(each -> names.add(resolve(each).get("name").asText()));
      resolve(bodySchema()).path("properties").fieldNames().forEachRemaining(names::add);
      return names;
    }

    void checkRequest(String target, String body) {
      String[] parts = target.split("[?&]", -1);
      assertThat(parts[0]).matches(Pattern.compile(path.replaceAll("\\{\\w+}", "[^/]+")));
      for (int i = 1; i < parts.length; i++) {
        assertThat(fields()).contains(parts[i].substring(0, parts[i].indexOf('=')));
      }
      if (body == null) {
        assertThat(node.at("/requestBody/required").asBoolean()).as("needs a body").isFalse();
      } else if (!bodySchema().isMissingNode()) {
        check(bodySchema(), body);
      } else {
        assertThat(node.has("requestBody")).as("takes a body").isTrue();
      }
    }

    void checkAnswer(int status, String contentType, String body) {
      JsonNode response = resolve(node.at("/responses/" + (status < 400 ? status : "default")));
      assertThat(response.isMissingNode()).as("status %d is not documented", status).isFalse();
      if (!response.has("content")) {
        assertThat(body).isEmpty();
        return;
      }
      String type = contentType.replaceFirst(";.*", "");
      assertThat(response.get("content").fieldNames()).toIterable().contains(type);
      if (type.equals("text/event-stream")) {
        assertThat(body).startsWith("data: ");
        check(schema("Content"), body.substring("data: ".length()));
      } else if (type.endsWith("json") && !type.endsWith("ndjson")) {
        check(response.get("content").get(type).get("schema"), body);
      }
    }

    private JsonNode bodySchema() {
      return node.at("/requestBody/content/application~1json/schema");
    }
  }
}
