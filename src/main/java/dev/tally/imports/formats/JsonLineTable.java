package dev.tally.imports.formats;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. */
final class JsonLineTable extends LineTable {
  private static final CharMatcher PADDING = CharMatcher.anyOf(", \t");

  JsonLineTable(Lookahead<Line> lines, Summary summary) {
    super(Shape.KEYED, "JSON lines", lines, summary);
  }

  static boolean reads(Line line) {
    return object(line.text()) != null;
  }

  @Override
  @Nullable Cells read(Line line) {
    JsonNode object = object(line.whole());
    if (object == null && !line.isRemark()) {
      throw unreadable(line, "not a JSON object");
    }
    return object == null ? null : JsonCells.of(object, line.number(), this);
  }

  private static @Nullable JsonNode object(String line) {
    String text = PADDING.trimFrom(line);
    try {
      return text.startsWith("{") ? JsonCells.JSON.readTree(text) : null;
    } catch (JsonProcessingException | NumberFormatException e) {
      return null;
    }
  }
}
