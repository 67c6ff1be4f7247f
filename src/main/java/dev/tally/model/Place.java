package dev.tally.model;

/**
 * Where a like stands in a list.
 *
 * @param since when the user began to like, in epoch milliseconds
 * @param arrival unique in a space and rising, so that likes of one millisecond keep their order
 */
public record Place(long since, long arrival) implements Comparable<Place> {
  /** Newer than every like. */
  public static final Place TOP = new Place(Long.MAX_VALUE, Long.MAX_VALUE);

  /** Far more wishes than a node admits, so arrivals of different windows never meet. */
  private static final int ARRIVAL_BITS = 26;

  public static long firstArrival(long window) {
    return window << ARRIVAL_BITS;
  }

  @Override
  public int compareTo(Place other) {
    return since != other.since
        ? Long.compare(since, other.since)
        : Long.compare(arrival, other.arrival);
  }
}
