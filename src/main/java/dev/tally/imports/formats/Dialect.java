package dev.tally.imports.formats;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.Line;
import dev.tally.model.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A delimited table's delimiter and header, as its first lines show them.
 *
 * @param header empty if there is none
 * @param start the number of lines before the first row
 * @param width the number of cells in a row
 */
record Dialect(Delimiter delimiter, List<String> header, int start, int width) {
  /** The rarer in text a delimiter is, the earlier it stands, so that it wins a tie. */
  private static final List<String> DELIMITERS = List.of("\t", "::", ";", "|", ",");

  private static final int MAX_HEADER_LINE = 100;

  /** An agent has semicolons in brackets, which separate no cells. */
  private static final Pattern BRACKETED = Pattern.compile("\\([^()\"|\t]*+\\)");

  static Dialect of(List<Line> sample, Expected columns, ImportOptions options) {
    String given = options.delimiter();
    List<Delimiter> delimiters =
        (given == null ? DELIMITERS.stream() : Stream.of(given))
            .map(text -> new Delimiter(text, !options.verbatim()))
            .toList();
    List<Line> top = sample.subList(0, Math.min(sample.size(), MAX_HEADER_LINE));
    Dialect named =
        columns.placesGiven() > 0 || Boolean.FALSE.equals(options.header())
            ? null
            : byHeader(top, delimiters, columns);
    return named != null ? named : byShape(top, delimiters, columns, options);
  }

  /** The header is the line that names most columns, under the delimiter that yields most. */
  private static @Nullable Dialect byHeader(
      List<Line> lines, List<Delimiter> delimiters, Expected columns) {
    Dialect best = null;
    int bestScore = 0;
    for (int i = 0; i < lines.size(); i++) {
      for (Delimiter delimiter : delimiters) {
        List<String> cells = cells(lines.get(i), delimiter);
        boolean comment = lines.get(i).isRemark() && filled(cells) < 2;
        int score = comment ? 0 : columns.recognised(cells);
        // A lone name heads a CSV file, where a comma in a row is a fault and a semicolon is not.
        boolean fits = cells.size() > 1 || delimiter.equals(delimiters.get(delimiters.size() - 1));
        if (score > bestScore && fits && (score > 1 || cells.stream().noneMatch(Cells::isValue))) {
          best = new Dialect(delimiter, cells, i + 1, cells.size());
          bestScore = score;
        }
      }
    }
    return best;
  }

  /** With no names to go by, the delimiter is the one that splits most lines alike. */
  private static Dialect byShape(
      List<Line> lines, List<Delimiter> delimiters, Expected columns, ImportOptions options) {
    int needed = Math.max(columns.placesGiven(), 1);
    Dialect best = new Dialect(delimiters.get(delimiters.size() - 1), List.of(), 0, 1);
    int bestCount = needed == 1 ? (int) lines.stream().filter(Dialect::isText).count() / 2 : 0;
    for (Delimiter delimiter : delimiters) {
      Multiset<Integer> widths = HashMultiset.create();
      for (Line line : lines) {
        Line bare = new Line(line.number(), BRACKETED.matcher(line.text()).replaceAll(""), true);
        widths.add(cells(bare, delimiter).size());
      }
      int width =
          widths.elementSet().stream()
              .filter(w -> w >= Math.max(needed, 2))
              .max(Comparator.comparingInt(widths::count))
              .orElse(0);
      if (width > 0 && widths.count(width) > bestCount) {
        best = new Dialect(delimiter, List.of(), 0, width);
        bestCount = widths.count(width);
      }
    }
    if (best.width < needed) {
      throw Problem.invalid(
          "--columns needs %d cells in a row, and no row has as many; check it, or set --delimiter"
              .formatted(needed));
    }
    return Boolean.FALSE.equals(options.header())
        ? best
        : best.withHeader(lines, columns, options.header() != null);
  }

  /** Passes over titles to the first full row, and takes that for a header if it reads as one. */
  private Dialect withHeader(List<Line> lines, Expected columns, boolean promised) {
    List<List<String>> rows = lines.stream().map(line -> cells(line, delimiter)).toList();
    for (int i = 0; i < rows.size(); i++) {
      List<String> cells = rows.get(i);
      boolean words = cells.stream().noneMatch(Cells::isValue);
      boolean partial = filled(cells) < Math.max(columns.placesGiven(), Math.min(width, 2));
      int known = words ? columns.recognised(cells) : 0;
      if (filled(cells) == 0
          || (lines.get(i).isRemark() && filled(cells) == 1)
          || (partial && words && known < 2)) {
        continue;
      }
      boolean header =
          promised || known > 0 || (words && valuesBelow(rows.subList(i + 1, rows.size())));
      return header ? new Dialect(delimiter, cells, i + 1, Math.max(width, cells.size())) : this;
    }
    return this;
  }

  /** Whether some column holds nothing but numbers and times. */
  private boolean valuesBelow(List<List<String>> rows) {
    List<List<String>> full = rows.stream().filter(row -> row.size() == width).toList();
    return !full.isEmpty()
        && IntStream.range(0, width)
            .anyMatch(i -> full.stream().allMatch(row -> Cells.isValue(row.get(i))));
  }

  static long filled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  static boolean isText(Line line) {
    return !line.text().isBlank() && !line.isRemark();
  }

  private static List<String> cells(Line line, Delimiter delimiter) {
    return Objects.requireNonNullElse(delimiter.split(line.text()), List.of());
  }
}
