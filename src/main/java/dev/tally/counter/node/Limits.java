package dev.tally.counter.node;

import com.google.common.primitives.Longs;
import dev.tally.model.Space;

/**
 * What a node may hold, over all its spaces. Past a limit the answer is 503.
 *
 * @param waiting events and ids in requests that are not answered yet; large ones count as several
 * @param unflushedRows what windows hold, in rows of {@link #ROW_BYTES}
 * @param unflushedBytes the size of the journals
 * @param keptBytes this node's own batches, which it keeps in case the journal loses them
 * @param pageBytes of stored rows that one step of a flush may hold
 */
public record Limits(
    int waiting,
    int unflushedRows,
    long unflushedBytes,
    long keptBytes,
    long cacheBytes,
    long pageBytes) {
  /** About what a content with a short id takes in a window. */
  public static final int ROW_BYTES = 256;

  /** How many rows of {@link #ROW_BYTES} this many characters fill. */
  public static int rowsOfText(int chars) {
    return 2 * chars / ROW_BYTES;
  }

  /** How many things of this size fit a page; at least one. */
  public int perPage(int bytesEach, int atMost) {
    return (int) Longs.constrainToRange(pageBytes / bytesEach, 1, atMost);
  }

  /** How many of a space's rows of counts fit a page, were they all as large as can be. */
  public int countsPerPage(Space space) {
    return perPage(8192 + 600 * space.measureCount(), 1000);
  }

  public static Limits forHeap(long heapBytes) {
    return new Limits(
        (int) Math.min(500_000, heapBytes / 4096),
        (int) Math.min(4_000_000, heapBytes / 1536),
        Math.min(512L << 20, heapBytes / 2),
        Math.min(512L << 20, heapBytes / 8),
        Math.min(512L << 20, heapBytes / 8),
        heapBytes / 32);
  }
}
