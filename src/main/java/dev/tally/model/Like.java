package dev.tally.model;

import org.jspecify.annotations.Nullable;

/**
 * Whether one user likes one content, with one kind.
 *
 * @param place null unless they do
 * @param wishedAt the time of the latest like or unlike, which an earlier dated one cannot undo
 */
public record Like(@Nullable Place place, long wishedAt) {
  public static final Like NONE = new Like(null, 0);

  /** The hidden kind that remembers a viewer in a space whose cooldown is {@code once}. */
  public static final String VIEWED = "";

  /** The rank of a wish that comes after all that arrived before it, whatever the clocks say. */
  public static final long ON_ARRIVAL = Long.MAX_VALUE;

  public boolean liked() {
    return place != null;
  }

  /** What becoming this does to the counts. */
  public Counts change(String kind, Like before) {
    return liked() == before.liked()
        ? Counts.ZERO
        : Counts.of(Measure.ofKind(kind), liked() ? 1 : -1);
  }

  /**
   * The one rule for likes: live answers and the flush both use it.
   *
   * @param rank the time by which it is compared with other wishes, or {@link #ON_ARRIVAL}
   */
  public Like after(boolean liked, long at, long rank, long arrival) {
    if (rank < wishedAt) {
      return this;
    }
    Place next = !liked ? null : place != null ? place : new Place(at, arrival);
    return new Like(next, Math.max(rank == ON_ARRIVAL ? at : rank, wishedAt));
  }
}
