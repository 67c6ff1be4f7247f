package dev.tally.imports;

import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.CountingRows;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.input.BadLine;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a totals row in any language by its numbers: it stands first or last, has a label for an
 * id, and holds the sum of the other rows, or more if the table was cut.
 */
final class TotalsRows {
  private static final Pattern LABEL =
      Pattern.compile("(?![a-z_-]++$)[\\p{L}\\p{M}\\h:().*-]{2,40}+");

  private static final CharMatcher ID_SIGNS = CharMatcher.anyOf("/0123456789");

  private record Held(TableRow row, Sum sum) {}

  private final Consumer<Sum> data;
  private final long[] others;
  private final boolean[] negative;
  private @Nullable Held first;
  private @Nullable Held last;
  private long count;
  private long labels;
  private int fewestCells = Integer.MAX_VALUE;

  /** Passes every row but those of totals to {@code data}. */
  TotalsRows(int columns, Consumer<Sum> data) {
    this.data = data;
    others = new long[columns];
    negative = new boolean[columns];
  }

  void add(TableRow row, Sum sum) {
    if (last != null) {
      pass(last);
    }
    Held held = new Held(row, sum);
    last = null;
    if (!isLabel(row)) {
      pass(held);
    } else if (count == 0 && first == null) {
      first = held;
    } else {
      last = held;
    }
  }

  /** Decides on the first row and the last, and returns how many of them were totals. */
  int finish(CountingRows rows) {
    List<Held> ends =
        Stream.of(first, last)
            .filter(Objects::nonNull)
            .sorted(
                Comparator.comparingLong(held -> Arrays.stream(held.sum.counts).max().orElse(0)))
            .toList();
    int totals = 0;
    for (Held held : ends) {
      boolean apart = count > 0 && (labels == 0 || filled(held.row) < fewestCells);
      if (apart && holdsTheSum(held.sum, count > 1 ? 3 : 1)) {
        totals++;
      } else if (count > 1 && holdsTheSum(held.sum, apart ? Double.MAX_VALUE : 1.1)) {
        String label = held.row.get(Column.CONTENT);
        throw rows.stop(
            "line %d: %s has as much as all other rows together, so it may be their total"
                .formatted(held.row.line(), BadLine.quote(label)),
            "If it is, add: --where %s\nOr, to read it as data: --verbatim"
                .formatted(BadLine.forShell("content!=" + label)));
      } else {
        pass(held);
      }
    }
    return totals;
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
