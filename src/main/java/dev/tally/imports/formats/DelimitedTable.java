package dev.tally.imports.formats;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** CSV and its relatives, with what spreadsheets and reports put around the rows. */
final class DelimitedTable extends LineTable {
  private static final int MAX_LINES_IN_A_ROW = 1000;
  private static final Set<String> SQL_NULLS = Set.of("NULL", "\\N");
  private static final CharMatcher QUOTE = CharMatcher.is('"');

  private final Expected columns;
  private final Dialect dialect;
  private final ImportOptions options;
  private long lastLine;
  private boolean inOtherTable;

  DelimitedTable(
      Lookahead<Line> lines,
      Dialect dialect,
      Expected columns,
      ImportOptions options,
      Summary summary) {
    super(
        dialect.header().isEmpty() ? Shape.UNNAMED : Shape.NAMED,
        dialect.delimiter()
            + (dialect.header().isEmpty() ? ", no header" : ", header on line " + dialect.start()),
        lines,
        summary);
    this.dialect = dialect;
    this.columns = columns;
    this.options = options;
    for (int i = 0; i < dialect.width(); i++) {
      String name = i < dialect.header().size() ? dialect.header().get(i) : "";
      header().add(name.isEmpty() ? String.valueOf(i + 1) : name);
    }
    lines.drop(dialect.start());
    lastLine = dialect.start();
  }

  @Override
  @Nullable Cells read(Line line) {
    List<String> cells = cells(line);
    if (isBlank(cells) || isComment(line, cells)) {
      return null;
    }
    String furniture = furniture(cells, line.number() > lastLine + 1);
    lastLine = reached;
    if (furniture != null) {
      records++;
      summary.skipped(furniture);
      return null;
    }
    if (cells.size() > dialect.width() && !isBlank(cells.subList(dialect.width(), cells.size()))) {
      throw new BadLine("more cells than the table has columns", line.text());
    }
    if (!line.ended() && cells.size() < dialect.width()) {
      throw BadLine.unfinished(line);
    }
    if (!options.verbatim() && (reached > line.number() || line.text().indexOf('N') >= 0)) {
      cells = cells.stream().map(cell -> SQL_NULLS.contains(cell) ? "" : cell).toList();
    }
    return new Cells(line.number(), cells, line.ended());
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
    reached += joined;
    return cells;
  }

  private static boolean isBlank(List<String> cells) {
    return Iterables.all(cells, String::isBlank);
  }

  /** An id may begin with "#", so a line is a comment only if it is no row. */
  private boolean isComment(Line line, List<String> cells) {
    return line.isRemark()
        && (dialect.width() > 1
            ? Dialect.filled(cells) == 1
            : !options.verbatim() && (line.text().startsWith("# ") || line.text().startsWith("`")));
  }

  /** What a row is, if it is no data. */
  private @Nullable String furniture(List<String> cells, boolean afterGap) {
    if (cells.equals(dialect.header())) {
      inOtherTable = false;
      return "the header again";
    }
    // Analytics reports stack several tables in one file.
    inOtherTable |=
        afterGap
            && options.type() == ImportType.COUNTS
            && Dialect.filled(cells) > 1
            && cells.stream().noneMatch(cell -> cell.chars().anyMatch(Character::isDigit))
            && cells.stream().noneMatch(Cells::isValue)
            && (cells.size() != dialect.width() || columns.recognised(cells) > 0);
    if (inOtherTable) {
      return "part of another table below the first";
    }
    // Google Analytics labels its totals in a cell past the last column.
    boolean totals =
        options.type() == ImportType.COUNTS
            && cells.get(0).isEmpty()
            && cells.size() == dialect.width() + 1
            && !cells.get(dialect.width()).isEmpty();
    return totals ? "a totals row" : null;
  }
}
