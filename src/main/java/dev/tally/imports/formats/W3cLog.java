package dev.tally.imports.formats;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The W3C extended format of IIS and CloudFront, whose fields may change within a file. */
final class W3cLog extends LineTable {
  private static final String FIELDS = "#Fields:";
  private static final Splitter WORDS = Splitter.on(CharMatcher.anyOf(" \t")).omitEmptyStrings();
  private static final Pattern FIELD = Pattern.compile("\"[^\"]*+\"|\\S++");
  private static final CharMatcher QUOTE = CharMatcher.is('"');

  private List<String> fields = List.of();

  W3cLog(Lookahead<Line> lines, Summary summary) {
    super(Shape.LOG, "W3C log", lines, summary);
  }

  static boolean reads(Line line) {
    return line.text().stripLeading().startsWith(FIELDS);
  }

  @Override
  @Nullable Cells read(Line line) {
    if (reads(line)) {
      String names = line.whole().strip().substring(FIELDS.length());
      fields = WORDS.splitToList(names.replace('(', '-').replace(")", ""));
    }
    if (reads(line) || line.isRemark()) {
      return null;
    }
    List<String> values =
        line.whole().contains(" \"")
            ? FIELD
                .matcher(line.text())
                .results()
                .map(field -> QUOTE.trimFrom(field.group()))
                .toList()
            : WORDS.splitToList(line.text());
    if (values.size() != fields.size()) {
      throw unreadable(line, "not the fields that #Fields names");
    }
    List<String> cells = new ArrayList<>(fields.size());
    for (int i = 0; i < values.size(); i++) {
      String name = fields.get(i);
      String value = values.get(i);
      if (Ascii.equalsIgnoreCase(name, "cs-User-Agent")) {
        value = value.replace('+', ' ').replace("%2520", " ").replace("%20", " ");
      }
      // The format's times are in UTC.
      put(cells, name, value.equals("-") ? "" : name.equals("time") ? value + "Z" : value);
    }
    return new Cells(line.number(), cells, line.ended());
  }
}
