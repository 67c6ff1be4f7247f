package dev.tally.imports.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.Line;
import dev.tally.imports.input.Summary;
import dev.tally.model.Problem;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Pattern;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** JSON that pays no heed to lines: a list of objects, alone or inside one, or objects in a row. */
final class JsonDocument extends Table {
  private static final Pattern START = Pattern.compile("\\s*+(\\[\\s*+[{\\]]|\\{\\s*?\\R)");
  private static final Pattern WRAPPER = Pattern.compile("(?s)\\s*+\\{.*?\"\\s*+:\\s*+\\[\\s*+\\{");
  private static final Pattern SECOND_OBJECT = Pattern.compile("\\}\\s*?\\R\\s*+\\{");
  private static final Pattern WALINE = Pattern.compile("\"type\"\\s*+:\\s*+\"waline\"");
  private static final int MAX_OBJECT_CHARS = 2 * Line.MAX_CHARS;
  private static final ObjectReader OBJECTS =
      JsonCells.JSON.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final JsonParser parser;
  private final Summary summary;
  private final boolean waline;
  private final boolean wrapped;
  private @Nullable String list;
  private long sinceToken;

  JsonDocument(Reader text, String head, Summary summary) throws IOException {
    super(Shape.KEYED, isWaline(head) ? "Waline export" : "JSON");
    this.summary = summary;
    waline = isWaline(head);
    wrapped = waline || isWrapper(head);
    parser =
        OBJECTS.createParser(
            new ProxyReader(text) {
              @Override
              protected void afterRead(int chars) throws IOException {
                sinceToken += chars;
                if (sinceToken > MAX_OBJECT_CHARS) {
                  throw new IOException("an object is longer than 2,097,152 characters");
                }
              }
            });
  }

  static boolean reads(String head) {
    return START.matcher(head).lookingAt() || isWrapper(head);
  }

  private static boolean isWrapper(String head) {
    return WRAPPER.matcher(head).lookingAt() && !SECOND_OBJECT.matcher(head).find();
  }

  private static boolean isWaline(String head) {
    return head.stripLeading().startsWith("{") && WALINE.matcher(head).find();
  }

  @Override
  public @Nullable Cells next() {
    try {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        sinceToken = 0;
        reached = parser.currentTokenLocation().getLineNr();
        if (token == JsonToken.START_OBJECT && (!wrapped || isInTheList())) {
          records++;
          return JsonCells.of(OBJECTS.readTree(parser), reached, this);
        } else if (!wrapped && token.isScalarValue()) {
          records++;
          summary.bad(reached, new BadLine("not a JSON object", parser.getText()));
        }
      }
      return null;
    } catch (IOException | NumberFormatException e) {
      String why =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
      throw Problem.invalid(
          "the JSON cannot be read past line "
              + reached
              + ": "
              + BadLine.printable(String.valueOf(why)));
    }
  }

  private boolean isInTheList() {
    var parent = parser.getParsingContext().getParent();
    if (!parent.inArray()) {
      return false;
    }
    String path = parent.getParent().pathAsPointer().toString();
    if (waline) {
      return path.equals("/data/Counter");
    } else if (list != null && !list.equals(path)) {
      throw Problem.invalid(
          "the JSON has the lists %s and %s; take one out, as with jq '%s'"
              .formatted(
                  BadLine.quote(list),
                  BadLine.quote(path),
                  BadLine.printable(list.replace('/', '.'))));
    }
    list = path;
    return true;
  }
}
