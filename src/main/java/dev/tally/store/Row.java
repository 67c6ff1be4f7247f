package dev.tally.store;

import dev.tally.model.Counts;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What the store holds. A row is never deleted, only emptied, so that it keeps {@link #upTo}: the
 * last window written to it, which guards it against a late or repeated flush.
 */
public sealed interface Row {
  RowKey key();

  long upTo();

  <R> R accept(Visitor<R> visitor);

  interface Visitor<R> {
    R count(Count row);

    R liked(Liked row);

    R unliked(Unliked row);

    R progress(Import row);
  }

  /**
   * A subject's newest day. It lies inside the total, so that a flush writes one row and not two,
   * and gets a row of its own when a later day begins. If both are there, that row is the newer.
   */
  record LatestDay(int day, Counts counts, Counts baseline) {}

  /**
   * @param counts baseline included
   * @param latest in a total only
   */
  record Count(
      RowKey.Count key,
      Counts counts,
      Counts baseline,
      List<String> tags,
      @Nullable LatestDay latest,
      long upTo)
      implements Row {
    public Count(RowKey.Count key, Counts counts, Counts baseline, List<String> tags, long upTo) {
      this(key, counts, baseline, tags, null, upTo);
    }

    public static Count empty(RowKey.Count key) {
      return new Count(key, Counts.ZERO, Counts.ZERO, List.of(), 0);
    }

    public boolean isEmpty() {
      return counts.isZero() && baseline.isZero() && tags.isEmpty();
    }

    /** Its latest day, as the row that it will get. */
    public Optional<Count> latestRow() {
      return Optional.ofNullable(latest)
          .map(
              day ->
                  new Count(
                      RowKey.Count.day(key.subject(), day.day()),
                      day.counts(),
                      day.baseline(),
                      List.of(),
                      upTo));
    }

    /** Whatever their windows. */
    public boolean holdsSameAs(Count other) {
      return counts.equals(other.counts)
          && baseline.equals(other.baseline)
          && tags.equals(other.tags)
          && Objects.equals(latest, other.latest);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.count(this);
    }
  }

  /** A pair's row. */
  sealed interface Pair extends Row {
    @Override
    RowKey.Pair key();

    Like like();

    /** The epoch day on which its like was counted. Format 1 did not keep it. */
    OptionalInt day();
  }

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

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.liked(this);
    }
  }

  record Unliked(RowKey.Pair key, long wishedAt, long upTo) implements Pair {
    @Override
    public Like like() {
      return new Like(null, wishedAt);
    }

    @Override
    public OptionalInt day() {
      return OptionalInt.empty();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.unliked(this);
    }
  }

  record Import(RowKey.Import key, long lines, String digest, long upTo) implements Row {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.progress(this);
    }
  }
}
