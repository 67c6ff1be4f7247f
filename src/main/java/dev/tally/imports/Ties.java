package dev.tally.imports;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.CountingRows;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.input.BadLine;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells which of a user's votes with one time is the newest: by the rows' own ids, or else by the
 * direction in which the file's times run. The service lets the last one win, so an older row must
 * not be sent after a newer.
 */
final class Ties {
  private final int idPlace;
  private final boolean watched;

  /** Whether rows of one time stand together, so that earlier times can be forgotten. */
  private final boolean together;

  private Long2LongMap newest = new Long2LongOpenHashMap();
  private long time;

  Ties(CountingRows rows, Times times) {
    List<TableRow> sample =
        rows.sample().stream()
            .filter(row -> Stream.of(Column.SCORE, Column.LIKED, Column.KIND).anyMatch(row::has))
            .toList();
    int place = rows.ownIds();
    List<Long> ids =
        sample.stream()
            .filter(row -> place >= 0)
            .map(row -> Longs.tryParse(row.cells().get(place)))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    idPlace = ids.size() == sample.size() ? place : -1;
    List<Long> moments = sample.stream().flatMap(row -> moment(row, times)).toList();
    long falls = steps(moments, -1);
    long rises = steps(moments, 1);
    together = falls > 0 && rises == 0;
    watched =
        idPlace < 0 ? falls > 2 * rises : !Comparators.isInOrder(ids, Comparator.naturalOrder());
  }

  /** Whether a newer row has been met for this user, content, time, and choice or kind. */
  boolean isOutdone(TableRow row, Supplier<String> choice, long at) {
    if (!watched) {
      return false;
    }
    if (together && at != time) {
      newest = new Long2LongOpenHashMap();
      time = at;
    }
    String vote =
        String.join("\0", row.required(Column.USER), row.required(Column.CONTENT), choice.get());
    long key = Hashing.farmHashFingerprint64().hashUnencodedChars(vote).asLong() + at;
    Long id = idPlace < 0 ? null : Longs.tryParse(row.cells().get(idPlace));
    long rank = id == null ? 0 : id;
    if (newest.containsKey(key) && newest.get(key) >= rank) {
      return true;
    }
    newest.put(key, rank);
    return false;
  }

  private static long steps(List<Long> values, int sign) {
    return IntStream.range(1, values.size())
        .filter(i -> Long.signum(values.get(i) - values.get(i - 1)) == sign)
        .count();
  }

  private static Stream<Long> moment(TableRow row, Times times) {
    try {
      return row.moment().isEmpty() ? Stream.empty() : Stream.of(times.epochMillis(row.moment()));
    } catch (BadLine reportedWhenRead) {
      return Stream.empty();
    }
  }
}
