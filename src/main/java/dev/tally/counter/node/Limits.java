package dev.tally.counter.node;

/**
 * What a node may hold, over all its spaces. Past a limit the answer is 503.
 *
 * @param waiting events and ids in requests that are not answered yet
 * @param unflushedRows contents and days in windows, with a like counting as three
 * @param unflushedBytes the size of the journals
 * @param keptBytes this node's own batches, which it keeps in case the journal loses them
 */
public record Limits(
    int waiting, int unflushedRows, long unflushedBytes, long keptBytes, long cacheBytes) {
  public static Limits forHeap(long heapBytes) {
    return new Limits(
        (int) Math.min(500_000, heapBytes / 4096),
        (int) Math.min(2_000_000, heapBytes / 1536),
        Math.min(512L << 20, heapBytes / 2),
        Math.min(512L << 20, heapBytes / 8),
        Math.min(512L << 20, heapBytes / 8));
  }
}
