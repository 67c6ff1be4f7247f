package dev.tally.model;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What one user has given one content, of one choice. A plain kind is a choice of one.
 *
 * @param held null if nothing
 * @param wishedAt the time of the latest like or unlike, which an earlier dated one cannot undo
 */
public record Like(@Nullable Held held, long wishedAt) {
  public static final Like NONE = new Like(null, 0);

  /** The hidden kind that remembers a viewer in a space whose cooldown is {@code once}. */
  public static final String VIEWED = "";

  /** The rank of a wish that comes after all that arrived before it, whatever the clocks say. */
  public static final long ON_ARRIVAL = Long.MAX_VALUE;

  /** The rank of a wish that changes nothing. */
  public static final long NEVER = -1;

  /**
   * A like that stands. It stays the same when it moves to another content or user.
   *
   * @param day the epoch day on which it was counted; format 1 did not keep it
   * @param listed whether it is in the feed of new likes
   */
  public record Held(String kind, Place place, OptionalInt day, boolean listed) {}

  public boolean holds(String kind) {
    return held != null && held.kind().equals(kind);
  }

  /**
   * The one rule for likes: live answers and the flush both use it.
   *
   * @param next what the wish leaves, unless a later wish is known
   * @param rank the time by which it is compared with other wishes, or {@link #ON_ARRIVAL}
   */
  public Like after(@Nullable Held next, long at, long rank) {
    return rank < wishedAt
        ? this
        : new Like(next, Math.max(rank == ON_ARRIVAL ? at : rank, wishedAt));
  }
}
