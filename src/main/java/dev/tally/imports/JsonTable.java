package dev.tally.imports;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.CharMatcher;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** JSON lines: one object a line, whose keys are the header. */
final class JsonTable implements Table {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();
  private static final int MAX_KEYS = 10_000;

  private final Lookahead<Line> lines;
  private final Columns columns;
  private final Summary summary;
  private final Set<String> known = new LinkedHashSet<>();
  private final Map<String, Column> meanings = new HashMap<>();
  private final String description;

  JsonTable(Lookahead<Line> lines, List<Line> sample, Columns columns, Summary summary) {
    this.lines = lines;
    this.columns = columns;
    this.summary = summary;
    for (Line line : sample) {
      JsonNode object = object(line.text());
      if (object != null && known.size() < MAX_KEYS) {
        object.fieldNames().forEachRemaining(known::add);
      }
    }
    List<String> header = List.copyOf(known);
    Map<Column, Integer> places = columns.places(header);
    places.values().removeIf(place -> place >= header.size());
    places.forEach((column, place) -> meanings.put(header.get(place), column));
    description = "JSON lines: " + Columns.describe(places, header);
  }

  static boolean isObject(Line line) {
    return object(line.text()) != null;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public String heading(Column column) {
    return known.stream().filter(key -> column.equals(meanings.get(key))).findFirst().orElse("");
  }

  @Override
  public @Nullable TableRow next() {
    for (Line line = lines.next(); line != null; line = lines.next()) {
      try {
        if (!line.text().isBlank() && !line.isRemark()) {
          return row(line);
        }
      } catch (BadLine fault) {
        summary.bad(line.number(), fault);
      }
    }
    return null;
  }

  private TableRow row(Line line) {
    JsonNode object = object(line.whole());
    if (object == null) {
      throw line.ended() ? new BadLine("not a JSON object", line.text()) : BadLine.unfinished(line);
    }
    Map<Column, String> cells = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      Column column = meaning(field.getKey());
      if (column != null) {
        cells.put(column, cell(column, field.getValue()));
      }
    }
    return new TableRow(line.number(), cells, true);
  }

  private @Nullable Column meaning(String key) {
    if (known.size() < MAX_KEYS && key.length() < 100 && known.add(key)) {
      Column late = columns.late(key, new HashSet<>(meanings.values()));
      if (late != null) {
        meanings.put(key, late);
      }
    }
    return meanings.get(key);
  }

  private static String cell(Column column, JsonNode value) {
    // MongoDB's tools wrap values: {"$oid": …}, {"$date": {"$numberLong": …}}.
    if (value.isObject() && value.size() == 1 && value.fieldNames().next().startsWith("$")) {
      return cell(column, value.elements().next());
    }
    if (value.isArray() && column.equals(Column.TAGS)) {
      return value.toString();
    }
    if (value.isContainerNode()) {
      throw new BadLine("the " + column.name() + " is not text or a number", value.toString());
    }
    if (value.isBigDecimal() && Math.abs(value.decimalValue().scale()) < 30) {
      return value.decimalValue().toPlainString();
    }
    return value.isNull() ? "" : value.asText();
  }

  private static @Nullable JsonNode object(String line) {
    String text = CharMatcher.anyOf(", \t").trimFrom(line);
    try {
      return text.startsWith("{") ? JSON.readTree(text) : null;
    } catch (JsonProcessingException | NumberFormatException e) {
      return null;
    }
  }
}
