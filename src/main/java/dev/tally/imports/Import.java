package dev.tally.imports;

import dev.tally.model.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;

/** One file on its way in. Whatever is ambiguous about it is refused before anything is sent. */
public final class Import implements Closeable {
  private static final int SAMPLE_LINES = 1000;
  private static final int SAMPLE_CHARS = 4 << 20;
  private static final int SUMS_BYTES = 48 << 20;
  private static final int PREVIEW_ITEMS = 5;
  private static final Pattern JSON_ARRAY = Pattern.compile("\\s*+\\[\\s*+(\\{.*)?");
  private static final Pattern NAMES_UTC = Pattern.compile("(?i).*(utc|gmt)\\)?");
  private static final Pattern REFORMATTED_ID = Pattern.compile("\\d+\\.0|\\d\\.\\d+E\\+\\d+");

  private final Lines source;
  private final ImportOptions options;
  private final SpaceRules space;
  private final Summary summary;
  private final Sums sums = new Sums(SUMS_BYTES);
  private final Reading reading;

  /** {@code digest} is empty if a longer file that begins alike is the same import. */
  private record Reading(String description, Lookahead.Source<Item> items, String digest) {}

  /** Finds out how to read {@code bytes}. A table of counts is read to its end. */
  public Import(InputStream bytes, ImportOptions options, SpaceRules space, Summary summary)
      throws IOException {
    this.source = new Lines(bytes, options.encoding());
    this.options = options;
    this.space = space;
    this.summary = summary;
    if (options.kind() != null && !space.kinds().contains(options.kind())) {
      throw Problem.invalid("--kind must be one of the space's kinds: " + space.kinds());
    }
    reading = open(new Lookahead<>(source));
  }

  /** The format and the columns, for people. */
  public String description() {
    return reading.description();
  }

  /** Sends the file, and returns the summary's lines. */
  public List<String> sendTo(Destination service, Duration patience, LongConsumer onItemsDone) {
    String root = options.label() + "\0" + reading.digest();
    new Upload(
            service, new Lookahead<>(reading.items()), options.subject(), root, patience, summary)
        .run(onItemsDone);
    return report(false);
  }

  /** Reads the file, and returns its first items and the summary's lines. */
  public List<String> dryRun() {
    List<String> report = new ArrayList<>();
    for (Item item = reading.items().next(); item != null; item = reading.items().next()) {
      summary.applied(1);
      if (report.size() < PREVIEW_ITEMS) {
        report.add(item.toString());
      }
    }
    report.addAll(report(true));
    return report;
  }

  private List<String> report(boolean dryRun) {
    String why = summary.whyNothing();
    if (why != null) {
      throw Problem.invalid("nothing could be read: " + why);
    }
    return summary.report(source.count(), dryRun);
  }

  private Reading open(Lookahead<Line> lines) {
    List<Line> sample = lines.peek(0, SAMPLE_LINES, SAMPLE_CHARS, line -> line.text().length());
    List<Line> texts =
        sample.stream().filter(line -> !line.text().isBlank() && !line.isRemark()).toList();
    if (sample.stream().allMatch(line -> line.text().isBlank())) {
      throw Problem.invalid("nothing could be read: the file is empty");
    }
    Columns columns = new Columns(options, space);
    if (options.delimiter() == null) {
      if (options.columns().isEmpty()
          && texts.stream().anyMatch(line -> LogLine.parse(line.text()) != null)) {
        if (options.subject() != ImportType.VIEWS) {
          throw Problem.invalid("this is an access log, which 'import views' reads");
        }
        return new Reading("Access log", new AccessLog(lines, zone(), summary), "");
      }
      if (texts.stream().filter(JsonTable::isObject).count() * 2 >= Math.max(texts.size(), 1)) {
        return read(new JsonTable(lines, sample, columns, summary));
      }
    }
    refuseOtherFormats(texts.isEmpty() ? "" : texts.get(0).text());
    return read(new DelimitedTable(lines, sample, columns, options, summary));
  }

  private static void refuseOtherFormats(String first) {
    if (first.startsWith("PK\3\4")) {
      throw Problem.invalid("this is a workbook or a ZIP archive; save or unpack it as CSV");
    }
    if (JSON_ARRAY.matcher(first).matches() || first.strip().equals("{")) {
      throw Problem.invalid(
          "this is JSON, but not one object a line; convert it with jq -c "
              + (first.strip().equals("{") ? "." : "'.[]'"));
    }
    if (first.indexOf('\0') >= 0) {
      throw Problem.invalid(
          "this is not UTF-8 text; unpack it, or name its encoding, as in --encoding UTF-16LE");
    }
  }

  private Reading read(Table table) {
    Lookahead<TableRow> rows = new Lookahead<>(table);
    List<TableRow> sample = rows.peek(0, SAMPLE_LINES, SAMPLE_CHARS, TableRow::weight);
    if (table instanceof DelimitedTable && !options.verbatim()) {
      refuseReformattedIds(sample, Column.CONTENT);
      refuseReformattedIds(sample, Column.USER);
    }
    String heading = table.heading(Column.DATE) + table.heading(Column.TIME);
    boolean saysUtc = options.timezone() == null && NAMES_UTC.matcher(heading).matches();
    Times times = Times.of(sample, saysUtc ? ZoneOffset.UTC : zone(), options.dates());
    if (options.subject() != ImportType.COUNTS) {
      return new Reading(
          table.description(), new EventRows(rows, times, space.kinds(), options, summary), "");
    }
    CountRows counts = new CountRows(sample, times, space, options, sums);
    String digest = counts.read(rows, summary);
    return new Reading(table.description(), counts.baselines(), digest);
  }

  /** Spreadsheets and data frames write the id 12 as 12.0, and a long one as 1.23457E+15. */
  private static void refuseReformattedIds(List<TableRow> sample, Column column) {
    List<TableRow> numeric =
        sample.stream().filter(row -> Dialect.isValue(row.get(column))).toList();
    if (!numeric.isEmpty()
        && numeric.stream().allMatch(row -> REFORMATTED_ID.matcher(row.get(column)).matches())) {
      TableRow row = numeric.get(0);
      throw Problem.invalid(
          "line %d: the %s %s looks like an id that was saved as a decimal number; save the column as text, or pass --verbatim"
              .formatted(row.line(), column.name(), BadLine.quote(row.get(column))));
    }
  }

  private ZoneId zone() {
    return Objects.requireNonNullElse(options.timezone(), space.zone());
  }

  @Override
  public void close() throws IOException {
    sums.close();
  }
}
