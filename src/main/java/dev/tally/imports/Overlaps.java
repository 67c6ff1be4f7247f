package dev.tally.imports;

import java.util.List;

/**
 * Stops a batch that is new to the service, but may hold what an earlier import has counted.
 * Batches are recognised only in the order and the form in which they were sent, so this goes by
 * {@link Traces}.
 */
interface Overlaps {
  /** For likes, which count once however often they are sent. */
  Overlaps NONE = (batch, file, differs) -> {};

  /** {@code differs} tells that a batch was recorded which begins alike, and is another. */
  void check(List<Item> batch, String file, boolean differs);

  default void leaveTraces(List<Item> batch, String file) {}

  /** Told of each view's result. Gives whether the order of the imports has cost that view. */
  default boolean isLost(Item view, boolean wasCounted) {
    return false;
  }
}
