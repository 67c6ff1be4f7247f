package dev.tally.imports;

import com.google.common.base.CharMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV and its relatives, with what spreadsheets and reports put around the rows. */
final class DelimitedTable implements Table {
  private static final int MAX_LINES_IN_A_ROW = 1000;
  private static final Set<String> SQL_NULLS = Set.of("NULL", "\\N");
  private static final Pattern TOTALS = Pattern.compile("(?i)((grand )?totals?|sum):?");
  private static final CharMatcher QUOTE = CharMatcher.is('"');

  private final Lookahead<Line> lines;
  private final Columns columns;
  private final Dialect dialect;
  private final Map<Column, Integer> places;
  private final ImportOptions options;
  private final Summary summary;
  private boolean afterGap;
  private boolean inOtherTable;
  private boolean first = true;

  DelimitedTable(
      Lookahead<Line> lines,
      List<Line> sample,
      Columns columns,
      ImportOptions options,
      Summary summary) {
    this.lines = lines;
    this.columns = columns;
    this.options = options;
    this.summary = summary;
    dialect = Dialect.of(sample, columns, options);
    places = columns.places(dialect.header());
    lines.drop(dialect.start());
  }

  @Override
  public String description() {
    return dialect.delimiter()
        + (dialect.header().isEmpty()
            ? ", no header: "
            : ", header on line " + dialect.start() + ": ")
        + Columns.describe(places, dialect.header());
  }

  @Override
  public String heading(Column column) {
    Integer place = places.get(column);
    return place == null || place >= dialect.header().size() ? "" : dialect.header().get(place);
  }

  @Override
  public @Nullable TableRow next() {
    for (Line line = lines.next(); line != null; line = lines.next()) {
      try {
        List<String> cells = cells(line);
        if (isBlank(cells) || isComment(line, cells)) {
          afterGap = true;
          continue;
        }
        String furniture = furniture(cells);
        afterGap = false;
        first = false;
        if (furniture == null) {
          return row(line, cells);
        }
        summary.skipped(furniture);
      } catch (BadLine fault) {
        summary.bad(line.number(), fault);
      }
    }
    return null;
  }

  /** Splits a line, with those that follow it if a quoted cell runs on. */
  private List<String> cells(Line line) {
    List<String> cells = dialect.delimiter().split(line.whole());
    if (cells != null) {
      return cells;
    }
    StringBuilder record = new StringBuilder(line.text());
    int quotes = QUOTE.countIn(line.text());
    int joined = 0;
    Line more;
    while (quotes % 2 == 1
        && joined < MAX_LINES_IN_A_ROW
        && record.length() < Line.MAX_CHARS
        && (more = lines.peek(joined)) != null) {
      record.append('\n').append(more.text());
      quotes += QUOTE.countIn(more.text());
      joined++;
    }
    cells = quotes % 2 == 1 ? null : dialect.delimiter().split(record.toString());
    if (cells == null) {
      throw new BadLine("a quote is out of place or not closed", line.text());
    }
    lines.drop(joined);
    return cells;
  }

  private static boolean isBlank(List<String> cells) {
    for (String cell : cells) {
      if (!cell.isBlank()) {
        return false;
      }
    }
    return true;
  }

  /** An id may begin with "#", so a line is a comment only if it is no row. */
  private boolean isComment(Line line, List<String> cells) {
    return line.isRemark()
        && (dialect.width() > 1
            ? Dialect.filled(cells) == 1
            : !options.verbatim() && (line.text().startsWith("# ") || line.text().startsWith("`")));
  }

  /** What a row is, if it is no data. */
  private @Nullable String furniture(List<String> cells) {
    if (cells.equals(dialect.header())) {
      inOtherTable = false;
      return "the header again";
    }
    // Analytics reports stack several tables in one file.
    inOtherTable |=
        afterGap
            && options.subject() == ImportType.COUNTS
            && Dialect.filled(cells) > 1
            && cells.stream().noneMatch(cell -> cell.chars().anyMatch(Character::isDigit))
            && !places.containsKey(Column.TAGS)
            && (cells.size() != dialect.width() || columns.recognised(cells) > 0);
    if (inOtherTable) {
      return "part of another table below the first";
    }
    return isTotals(cells) ? "a totals row (--verbatim reads it as data)" : null;
  }

  private boolean isTotals(List<String> cells) {
    if (options.verbatim() || !(first || atEnd())) {
      return false;
    }
    boolean counts = options.subject() == ImportType.COUNTS;
    if (cell(cells, Column.CONTENT).isEmpty()) {
      return cells.stream().anyMatch(cell -> TOTALS.matcher(cell).matches());
    }
    return (counts || !first)
        && TOTALS.matcher(cells.get(0)).matches()
        && !Dialect.isValue(cell(cells, Column.TIME))
        && !Dialect.isValue(cell(cells, Column.DATE))
        && !cell(cells, Column.CONTENT).startsWith("/");
  }

  private boolean atEnd() {
    Line next = lines.peek(0);
    return next == null || next.text().chars().noneMatch(Character::isLetterOrDigit);
  }

  private TableRow row(Line line, List<String> cells) {
    if (cells.size() > dialect.width() && !isBlank(cells.subList(dialect.width(), cells.size()))) {
      throw new BadLine("more cells than the table has columns", line.text());
    }
    if (!line.ended() && cells.size() < dialect.width()) {
      throw BadLine.unfinished(line);
    }
    Map<Column, String> used = new LinkedHashMap<>();
    for (Column column : places.keySet()) {
      used.put(column, cell(cells, column));
    }
    return new TableRow(line.number(), used, line.ended());
  }

  private String cell(List<String> cells, Column column) {
    Integer place = places.get(column);
    String cell = place == null || place >= cells.size() ? "" : cells.get(place);
    return !options.verbatim() && SQL_NULLS.contains(cell) ? "" : cell;
  }
}
