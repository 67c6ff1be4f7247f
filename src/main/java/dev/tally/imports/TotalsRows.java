package dev.tally.imports;

import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.CountingRows;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.input.BadLine;
import dev.tally.model.Problem;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Finds a totals row in any language by its numbers: it has a label for an id, and holds the sum of
 * the other rows, or more if the table was cut.
 */
final class TotalsRows {
  /** A total is the largest row, and a table may have it both above and below. */
  private static final int MAX_HELD = 2;

  private static final Pattern LABEL =
      Pattern.compile("(?![a-z_-]++$)[\\p{L}\\p{M}\\h:().*-]{2,40}+");

  private static final CharMatcher ID_SIGNS = CharMatcher.anyOf("/0123456789");

  private record Held(TableRow row, Sum sum, long number) {
    long size() {
      return Arrays.stream(sum.counts).map(Math::abs).max().orElse(0);
    }
  }

  private final PriorityQueue<Held> largest =
      new PriorityQueue<>(Comparator.comparingLong(Held::size));
  private final CountingRows rows;
  private final Consumer<Sum> data;
  private final long[] others;
  private final boolean[] negative;
  private long seen;
  private long count;
  private long labels;
  private int fewestCells = Integer.MAX_VALUE;

  /** Passes every row but those of totals to {@code data}. */
  TotalsRows(CountingRows rows, int columns, Consumer<Sum> data) {
    this.rows = rows;
    this.data = data;
    others = new long[columns];
    negative = new boolean[columns];
  }

  void add(TableRow row, Sum sum) {
    Held held = new Held(row, sum, ++seen);
    if (!isLabel(row)) {
      pass(held);
    } else if (largest.add(held) && largest.size() > MAX_HELD) {
      pass(largest.remove());
    }
  }

  /** Decides on the largest rows with a label, and returns how many of them were totals. */
  int finish() {
    int totals = 0;
    for (Held held = largest.poll(); held != null; held = largest.poll()) {
      boolean apart =
          count > 0 && (labels == 0 || filled(held.row) < fewestCells || isCalledTotal(held));
      boolean atEnd = held.number == 1 || held.number == seen;
      if (apart && holdsTheSum(held.sum, count > 1 && atEnd ? 3 : 1)) {
        totals++;
      } else if (count > 1 && holdsTheSum(held.sum, apart ? Double.MAX_VALUE : atEnd ? 1.1 : 1)) {
        throw stop(held, "has as much as all other rows together, so it may be their total");
      } else {
        pass(held);
      }
    }
    return totals;
  }

  private Problem stop(Held held, String cause) {
    String label = held.row.get(Column.CONTENT);
    return rows.stop(
        "line %d: %s %s".formatted(held.row.line(), BadLine.quote(label), cause),
        "If it is, add: --where %s\nOr, to read it as data: --verbatim"
            .formatted(BadLine.forShell("content!=" + label)));
  }

  private static boolean isCalledTotal(Held held) {
    return isLabel(held.row) && CountingRows.TOTALS.matcher(held.row.get(Column.CONTENT)).matches();
  }

  /** A part of a column with negative values may exceed its whole, so only an exact sum tells. */
  private boolean holdsTheSum(Sum sum, double mostTimes) {
    boolean any = false;
    for (int i = 0; i < others.length; i++) {
      long value = sum.counts[i];
      if (value == Sum.ABSENT) {
        continue;
      }
      boolean signed = negative[i] || value < 0;
      boolean holds =
          signed ? value == others[i] : value >= others[i] && value <= others[i] * mostTimes;
      if (!holds && !signed) {
        return false;
      }
      any |= holds && value != 0;
    }
    return any;
  }

  private void pass(Held held) {
    if (isCalledTotal(held)) {
      throw stop(held, "may be the total of some rows");
    }
    for (int i = 0; i < others.length; i++) {
      long value = held.sum.counts[i];
      if (value != Sum.ABSENT) {
        others[i] = LongMath.saturatedAdd(others[i], value);
        negative[i] |= value < 0;
      }
    }
    count++;
    // An id without a digit or a slash is as much of a label as "Total" is.
    labels += ID_SIGNS.matchesNoneOf(held.row.get(Column.CONTENT)) ? 1 : 0;
    fewestCells = Math.min(fewestCells, filled(held.row));
    data.accept(held.sum);
  }

  private static boolean isLabel(TableRow row) {
    String content = row.get(Column.CONTENT);
    return !content.startsWith("/") && LABEL.matcher(content).matches();
  }

  private static int filled(TableRow row) {
    return row.cells().values().size() - Collections.frequency(row.cells().values(), "");
  }
}
