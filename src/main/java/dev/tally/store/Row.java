package dev.tally.store;

import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Trending;
import java.util.Objects;
import java.util.Optional;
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

  /** What a total keeps of the last two days; see {@link Trending} for the heat. */
  record Recent(Hours hours, long heat) {
    public static final Recent NONE = new Recent(Hours.NONE, Trending.COLD);
  }

  /**
   * Only a total has a description, a latest day and recent hours.
   *
   * @param counts baseline included
   */
  record Count(
      RowKey.Count key,
      Counts counts,
      Counts baseline,
      Description description,
      @Nullable LatestDay latest,
      Recent recent,
      long upTo)
      implements Row {
    public Count(RowKey.Count key, Counts counts, Counts baseline, long upTo) {
      this(key, counts, baseline, Description.NONE, null, Recent.NONE, upTo);
    }

    public static Count empty(RowKey.Count key) {
      return new Count(key, Counts.ZERO, Counts.ZERO, 0);
    }

    public boolean isEmpty() {
      return counts.isZero() && baseline.isZero() && description.equals(Description.NONE);
    }

    /** Whether a day from this one on may have a row of its own. */
    public boolean mayHaveOwnDays(int from) {
      return latest == null || latest.day() > from;
    }

    /** All that a live answer needs. */
    public Count withoutPast() {
      return new Count(key, counts.counted(), baseline, description, null, Recent.NONE, upTo);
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
                      upTo));
    }

    /** Whatever their windows. */
    public boolean holdsSameAs(Count other) {
      return counts.equals(other.counts)
          && baseline.equals(other.baseline)
          && description.equals(other.description)
          && recent.equals(other.recent)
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
  }

  record Liked(
      RowKey.Pair key, String content, String user, Like.Held held, long wishedAt, long upTo)
      implements Pair {
    public String kind() {
      return held.kind();
    }

    public Place place() {
      return held.place();
    }

    @Override
    public Like like() {
      return new Like(held, wishedAt);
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
