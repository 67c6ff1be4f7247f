package dev.tally.imports;

import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import dev.tally.imports.columns.AcceptedRows;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.input.BadLine;
import dev.tally.model.Problem;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds a totals row in any language by its numbers: it has a label for an id, and holds the sum of
 * the other rows, or more if the table was cut. Any other label among paths or numbers stops.
 */
final class TotalsRows {
  /** A total is the largest row, and a table may have it both above and below. */
  private static final int MAX_HELD = 2;

  private static final Pattern LABEL =
      Pattern.compile("(?![a-z_-]++$)[\\p{L}\\p{M}\\h:().*-]{2,40}+|\\S++\\h.*+");

  private static final Pattern PATH_OR_NUMBER = Pattern.compile("(?s)\\d++|[^\\s/]*+/.*+");
  private static final int MAX_NAMED = 20;

  private static final CharMatcher ID_SIGNS = CharMatcher.anyOf("/0123456789");

  private record Held(TableRow row, Sum sum, long number) {
    long size() {
      return Arrays.stream(sum.counts()).map(Math::abs).max().orElse(0);
    }
  }

  private final PriorityQueue<Held> largest =
      new PriorityQueue<>(Comparator.comparingLong(Held::size));
  private final AcceptedRows rows;
  private final Consumer<Sum> data;
  private final long[] others;
  private final boolean[] negative;
  private final Map<String, Held> strays = new LinkedHashMap<>();
  private long strayRows;
  private long seen;
  private @Nullable Held subtotal;
  private long count;
  private long labels;
  private int fewestCells = Integer.MAX_VALUE;

  /** Passes every row but those of totals to {@code data}. */
  TotalsRows(AcceptedRows rows, int columns, Consumer<Sum> data) {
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
        boolean exact = holdsTheSum(held.sum, 1);
        String cause =
            "has %s all other rows together, so it may be their total"
                .formatted(exact ? "as much as" : "more than");
        throw stop(List.of(held), cause, exact || apart);
      } else {
        pass(held);
      }
    }
    if (strayRows > 0 && strayRows * 2 < count) {
      throw stop(
          List.copyOf(strays.values()),
          "is no path or number, as most ids are, so it may be a total, an average or the like",
          true);
    } else if (subtotal != null) {
      throw stop(List.of(subtotal), "may be the total of some rows", true);
    }
    return totals;
  }

  private Problem stop(List<Held> doubtful, String cause, boolean likelyNoData) {
    List<String> ids = doubtful.stream().map(held -> held.row.get(Column.CONTENT)).toList();
    String without =
        ids.stream()
            .map(id -> " --where " + BadLine.forShell("content!=" + id))
            .collect(Collectors.joining());
    return rows.stop(
        "line %d: %s %s".formatted(doubtful.get(0).row.line(), BadLine.quote(ids.get(0)), cause),
        likelyNoData
            ? "To leave such rows out, add:" + without + "\nOr, to read them as data: --verbatim"
            : "To read it as data, add: --verbatim\nOr, to leave it out:" + without);
  }

  private static boolean isCalledTotal(Held held) {
    return isLabel(held.row) && AcceptedRows.TOTALS.matcher(held.row.get(Column.CONTENT)).matches();
  }

  /** A part of a column with negative values may exceed its whole, so only an exact sum tells. */
  private boolean holdsTheSum(Sum sum, double mostTimes) {
    boolean any = false;
    for (int i = 0; i < others.length; i++) {
      long value = sum.counts()[i];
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
    String id = held.row.get(Column.CONTENT);
    if (!isPathOrNumber(id)) {
      strayRows++;
      if (strays.size() < MAX_NAMED) {
        strays.putIfAbsent(id, held);
      }
    }
    if (subtotal == null && isCalledTotal(held)) {
      subtotal = held;
    }
    for (int i = 0; i < others.length; i++) {
      long value = held.sum.counts()[i];
      if (value != Sum.ABSENT) {
        others[i] = LongMath.saturatedAdd(others[i], value);
        negative[i] |= value < 0;
      }
    }
    count++;
    // An id without a digit or a slash is as much of a label as "Total" is.
    labels += ID_SIGNS.matchesNoneOf(id) || isLabel(held.row) ? 1 : 0;
    fewestCells = Math.min(fewestCells, filled(held.row));
    data.accept(held.sum);
  }

  private static boolean isLabel(TableRow row) {
    String content = row.get(Column.CONTENT);
    return !isPathOrNumber(content) && LABEL.matcher(content).matches();
  }

  private static boolean isPathOrNumber(String id) {
    return id.startsWith("/") || PATH_OR_NUMBER.matcher(id).matches();
  }

  private static int filled(TableRow row) {
    return row.cells().values().size() - Collections.frequency(row.cells().values(), "");
  }
}
