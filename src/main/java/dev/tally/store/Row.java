package dev.tally.store;

import dev.tally.model.Counts;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import java.util.List;
import java.util.OptionalInt;

/**
 * What the store holds. A row is never deleted, only emptied, so that it keeps {@link #upTo}: the
 * last window written to it, which guards it against a late or repeated flush.
 */
public sealed interface Row {
  RowKey key();

  long upTo();

  /**
   * @param counts baseline included
   */
  record Count(RowKey.Count key, Counts counts, Counts baseline, List<String> tags, long upTo)
      implements Row {
    public static Count empty(RowKey.Count key) {
      return new Count(key, Counts.ZERO, Counts.ZERO, List.of(), 0);
    }
  }

  /** A pair's row. */
  sealed interface Pair extends Row {
    @Override
    RowKey.Pair key();

    Like like();
  }

  /**
   * @param day the epoch day on which it was counted; format 1 did not keep it
   */
  record Liked(
      RowKey.Pair key,
      String content,
      String user,
      String kind,
      Place place,
      OptionalInt day,
      long wishedAt,
      long upTo)
      implements Pair {
    @Override
    public Like like() {
      return new Like(place, wishedAt);
    }
  }

  record Unliked(RowKey.Pair key, long wishedAt, long upTo) implements Pair {
    @Override
    public Like like() {
      return new Like(null, wishedAt);
    }
  }

  record Import(RowKey.Import key, long lines, String digest, long upTo) implements Row {}
}
