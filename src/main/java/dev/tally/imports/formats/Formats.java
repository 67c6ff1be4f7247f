package dev.tally.imports.formats;

import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lines;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import dev.tally.model.Problem;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** Tells a file's format from its first lines. */
public final class Formats {
  /** As a regular expression. */
  public static final String HTTP_METHODS = "GET|POST|HEAD|PUT|DELETE|OPTIONS|PATCH";

  private static final int HEAD_CHARS = 1 << 16;
  private static final Pattern RULE = Pattern.compile("-++(?: ++-++)++ *+|[┌╭]─.*+");
  private static final Pattern REMARKS = Pattern.compile("(?:\\s*+(?:#|//|```).*+)++");

  private Formats() {}

  public static Table open(Reader source, Expected columns, ImportOptions options, Summary summary)
      throws IOException {
    var text = new PushbackReader(source, HEAD_CHARS);
    char[] start = new char[HEAD_CHARS];
    String head = new String(start, 0, IOUtils.read(text, start));
    text.unread(start, 0, head.length());
    refuseBinary(head);
    String logFormat = options.logFormat();
    boolean anyFormat = options.delimiter() == null && logFormat == null;
    Matcher remarks = REMARKS.matcher(head);
    int skipped = remarks.lookingAt() ? remarks.end() : 0;
    if (anyFormat && JsonDocument.reads(head.substring(skipped))) {
      IOUtils.skipFully(text, skipped);
      text.unread(head.substring(0, skipped).replaceAll("[^\n]", "").toCharArray());
      return new JsonDocument(text, head.substring(skipped), summary);
    }
    Lookahead<Line> lines = new Lookahead<>(new Lines(text));
    List<Line> sample = lines.sample(line -> line.text().length());
    if (sample.stream().allMatch(line -> line.text().isBlank())) {
      throw Problem.invalid("nothing could be read: the file is empty");
    }
    List<Line> texts = sample.stream().filter(Dialect::isText).toList();
    if (logFormat != null) {
      return new DescribedLog(logFormat, lines, summary);
    } else if (anyFormat
        && texts.stream().filter(JsonLineTable::reads).count() * 2 >= Math.max(texts.size(), 1)) {
      return new JsonLineTable(lines, summary);
    } else if (anyFormat && sample.stream().anyMatch(W3cLog::reads)) {
      return new W3cLog(lines, summary);
    }
    boolean mayBeLog = anyFormat && columns.placesGiven() == 0;
    if (mayBeLog && texts.stream().anyMatch(CommonLog::reads)) {
      return new CommonLog(lines, summary);
    }
    if (texts.stream().limit(2).anyMatch(line -> RULE.matcher(line.text()).matches())) {
      throw Problem.invalid(
          "this table is drawn for the screen, which may cut or wrap its cells; export it as CSV, as with sqlite3 -header -csv");
    }
    Dialect dialect = Dialect.of(sample, columns, options);
    if (mayBeLog && options.columns().isEmpty() && dialect.header().isEmpty()) {
      OtherLog.refuse(texts, dialect);
    }
    return new DelimitedTable(lines, dialect, columns, options, summary);
  }

  private static void refuseBinary(String head) {
    if (head.startsWith("PK\3\4")) {
      throw Problem.invalid("this is a workbook or a ZIP archive; save or unpack it as CSV");
    } else if (head.lines().limit(1).anyMatch(line -> line.indexOf('\0') >= 0)) {
      throw Problem.invalid(
          "this is not UTF-8 text; unpack it, or name its encoding, as in --encoding UTF-16LE");
    }
  }
}
