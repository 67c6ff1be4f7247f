package dev.tally.imports.formats;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A JSON object as a row. A nested field is named by its path, as {@code request.uri}. */
public final class JsonCells {
  public static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  /** Nested keys may be data, as in a map of likers, and must not crowd out the fields. */
  private static final int MAX_NESTED = 1000;

  private JsonCells() {}

  static Cells of(JsonNode object, long line, Table table) {
    List<String> cells = new ArrayList<>(table.header().size());
    flatten("", object, cells, table);
    return new Cells(line, cells, true);
  }

  private static void flatten(String path, JsonNode object, List<String> cells, Table table) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      String name = path.isEmpty() ? field.getKey() : path + field.getKey();
      JsonNode value = field.getValue();
      // MongoDB's tools wrap values: {"$oid": …}, {"$date": {"$numberLong": …}}.
      while (value.isObject() && value.size() == 1 && value.fieldNames().next().startsWith("$")) {
        value = value.elements().next();
      }
      if (value.isObject()) {
        flatten(name + '.', value, cells, table);
      } else if (path.isEmpty() || table.header().size() < MAX_NESTED || table.has(name)) {
        table.put(cells, name, path.endsWith("headers.") ? header(value) : text(value));
      }
    }
  }

  /** Caddy lists the values of each header. */
  private static String header(JsonNode value) {
    return value.isArray()
        ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "))
        : text(value);
  }

  private static String text(JsonNode value) {
    if (value.isBigDecimal() && Math.abs(value.decimalValue().scale()) < 30) {
      return value.decimalValue().toPlainString();
    }
    return value.isArray() ? Cells.LIST + value : value.isNull() ? "" : value.asText();
  }
}
