package dev.tally.imports;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.tally.imports.columns.AcceptedRows;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.input.BadLine;
import dev.tally.model.Problem;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of a user's votes with one time is the newest: by the rows' own ids, or else by the
 * direction in which the file's times run. The service lets the last one win, so an older row must
 * not be sent after a newer.
 */
final class Ties {
  private enum Rule {
    LAST,
    FIRST,
    HIGHEST_ID,
    STOP
  }

  /** Far more than stand together in a sorted file. */
  private static final int FORGET_ABOVE = 100_000;

  private final Rule rule;
  private final int idPlace;

  /** What the file is sorted by, so that the votes of earlier groups can be forgotten. */
  private final Function<TableRow, String> group;

  private Long2LongMap ranks = new Long2LongOpenHashMap();
  private String lastGroup = "";

  Ties(AcceptedRows rows, Times times, @Nullable String given) {
    List<TableRow> sample =
        rows.sample().stream()
            .filter(row -> Stream.of(Column.SCORE, Column.LIKED, Column.KIND).anyMatch(row::has))
            .toList();
    boolean byPlace = given != null && given.matches("(?i)first|last");
    idPlace = rows.ownIds(byPlace ? null : given);
    List<Long> ids = sample.stream().map(this::id).filter(Objects::nonNull).distinct().toList();
    List<Long> moments =
        sample.stream().map(TableRow::moment).filter(times::reads).map(times::epochMillis).toList();
    long falls = steps(moments, (a, b) -> a > b);
    long rises = steps(moments, (a, b) -> a < b);
    if (given != null && byPlace) {
      rule = given.equalsIgnoreCase("first") ? Rule.FIRST : Rule.LAST;
    } else if (given != null) {
      if (idPlace < 0 || sample.stream().anyMatch(row -> id(row) == null)) {
        throw rows.stop(
            "--ties must be first, last or a column of whole numbers", "Name one of those.");
      }
      rule = Rule.HIGHEST_ID;
    } else if (ids.size() == sample.size()) {
      rule = steps(ids, (a, b) -> a > b) == 0 ? Rule.LAST : Rule.HIGHEST_ID;
    } else {
      rule =
          falls == 0 || rises > 2 * falls ? Rule.LAST : falls > 2 * rises ? Rule.FIRST : Rule.STOP;
    }
    group = falls > 0 && rises == 0 ? TableRow::moment : groupOf(sample);
  }

  /**
   * Whether a newer row has been met for this user, content and time.
   *
   * @param choice the choice of the row's kind, or else the kind
   * @param vote what the row says on it
   */
  boolean isOutdone(TableRow row, long at, Supplier<String> choice, int vote) {
    if (rule == Rule.LAST) {
      return false;
    }
    if (!group.apply(row).equals(lastGroup) && ranks.size() > FORGET_ABOVE) {
      ranks = new Long2LongOpenHashMap();
    }
    lastGroup = group.apply(row);
    String voter =
        String.join("\0", row.required(Column.USER), row.required(Column.CONTENT), choice.get());
    long key = Hashing.farmHashFingerprint64().hashUnencodedChars(voter).asLong() + at;
    long rank =
        rule == Rule.HIGHEST_ID
            ? Objects.requireNonNullElse(id(row), 0L)
            : rule == Rule.STOP ? vote : 0;
    if (rule == Rule.STOP && ranks.getOrDefault(key, rank) != rank) {
      throw Problem.invalid(
          "line %d: an earlier row has another vote of %s on %s with the same time, and neither ids nor the order of times show which is newer.\nSay which row holds: --ties first or --ties last, or --ties NAME for the highest number in that column"
              .formatted(
                  row.line(),
                  BadLine.quote(row.get(Column.USER)),
                  BadLine.quote(row.get(Column.CONTENT))));
    } else if (rule != Rule.STOP && ranks.containsKey(key) && ranks.get(key) >= rank) {
      return true;
    }
    ranks.put(key, rank);
    return false;
  }

  private @Nullable Long id(TableRow row) {
    return idPlace < 0 ? null : Longs.tryParse(row.cells().get(idPlace));
  }

  /** The user or the content, if the rows of each stand together. */
  private static Function<TableRow, String> groupOf(List<TableRow> sample) {
    for (Column column : List.of(Column.USER, Column.CONTENT)) {
      List<String> cells = sample.stream().map(row -> row.get(column)).toList();
      long groups = steps(cells, (a, b) -> !a.equals(b)) + 1;
      if (groups == Set.copyOf(cells).size() && groups * 2 < cells.size()) {
        return row -> row.get(column);
      }
    }
    return row -> "";
  }

  private static <T> long steps(List<T> values, BiPredicate<T, T> test) {
    return IntStream.range(1, values.size())
        .filter(i -> test.test(values.get(i - 1), values.get(i)))
        .count();
  }
}
