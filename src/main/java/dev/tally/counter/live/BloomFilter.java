package dev.tally.counter.live;

import dev.tally.counter.node.Admission;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;

/**
 * A set of hashes that grows, and may claim one that it lacks. Each hash sets two bits in each of
 * four neighbouring words, so a test costs one miss of the processor's cache.
 */
final class BloomFilter {
  private static final int WORDS_PER_BLOCK = 4;

  /** A full part then errs about once in 700 tests. */
  private static final int HASHES_PER_BLOCK = 16;

  private final Admission memory;
  private final long firstCapacity;

  /** Each triples the room; the last takes new hashes. */
  private final List<long[]> parts = new ArrayList<>();

  private long capacity;
  private long size;

  BloomFilter(Admission memory, long firstCapacity) {
    this.memory = memory;
    this.firstCapacity = firstCapacity;
  }

  boolean mightHold(long hash) {
    long bits = HashCommon.murmurHash3(hash);
    for (int i = 0; i < parts.size(); i++) {
      long[] words = parts.get(i);
      int block = block(hash, words);
      long lacking = 0;
      for (int word = 0; word < WORDS_PER_BLOCK; word++) {
        lacking |= twoOf(bits, word) & ~words[block + word];
      }
      if (lacking == 0) {
        return true;
      }
    }
    return false;
  }

  /** False if the node has no more memory for filters. */
  boolean add(long hash) {
    if (size == capacity && !grow()) {
      return false;
    }
    long bits = HashCommon.murmurHash3(hash);
    long[] words = parts.get(parts.size() - 1);
    int block = block(hash, words);
    for (int word = 0; word < WORDS_PER_BLOCK; word++) {
      words[block + word] |= twoOf(bits, word);
    }
    size++;
    return true;
  }

  /** Gives its memory back. It must not be used again. */
  void release() {
    memory.reserveFilter(-bytes(capacity));
  }

  private static int block(long hash, long[] words) {
    return WORDS_PER_BLOCK * (int) (((hash >>> 32) * (words.length / WORDS_PER_BLOCK)) >>> 32);
  }

  private static long twoOf(long bits, int word) {
    return 1L << (bits >> (12 * word)) | 1L << (bits >> (12 * word + 6));
  }

  private boolean grow() {
    long more = Math.max(firstCapacity, 2 * capacity);
    if (!memory.reserveFilter(bytes(more))) {
      return false;
    }
    capacity += more;
    parts.add(new long[(int) (bytes(more) / Long.BYTES)]);
    return true;
  }

  private static long bytes(long hashes) {
    return hashes / HASHES_PER_BLOCK * WORDS_PER_BLOCK * Long.BYTES;
  }
}
