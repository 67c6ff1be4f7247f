package dev.tally.counter.live;

import dev.tally.counter.node.Node;
import dev.tally.model.RowKey;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spares most lookups of likes that do not exist: most users have not liked most contents. It only
 * ever says "surely not stored", so answers stay exact.
 *
 * <p>It holds every stored pair and every pair wished since its scan began. The scan advances a
 * page for each page of lookups that it could have spared, so an idle space pays nothing for it.
 */
public final class PairFilter {
  private static final int PAGE = 2000;
  private static final int LOOKUPS_PER_PAGE = 500;
  private static final long FIRST_CAPACITY = 500_000;

  /** With five bits set in one word, about one lookup in a hundred is then made in vain. */
  private static final int PAIRS_PER_WORD = 5;

  private final Node node;
  private final String space;

  /** Each four times the size of the one before; the last takes new pairs. */
  private List<long[]> filters = new ArrayList<>();

  private long capacity;
  private long size;
  private RowKey.@Nullable Pair scannedTo;
  private boolean scanning;
  private boolean complete;
  private boolean tooLarge;
  private int lookups;

  public PairFilter(Node node, String space) {
    this.node = node;
    this.space = space;
  }

  /** For when the store gains pairs that were never wished in this node's sight. */
  public void clear() {
    node.admission().reserveFilter(-bytes(capacity));
    filters = new ArrayList<>();
    capacity = 0;
    size = 0;
    scannedTo = null;
    scanning = false;
    complete = false;
    lookups = 0;
  }

  boolean mightBeStored(RowKey.Pair pair, List<Window> unflushed) {
    if (!complete) {
      if (!tooLarge && !scanning && ++lookups >= LOOKUPS_PER_PAGE) {
        scan(unflushed);
      }
      return true;
    }
    return mightHold(pair);
  }

  private boolean mightHold(RowKey.Pair pair) {
    long bits = bits(pair);
    for (int i = 0; i < filters.size(); i++) {
      long[] words = filters.get(i);
      if ((words[word(pair, words)] & bits) == bits) {
        return true;
      }
    }
    return false;
  }

  /** Adds the pair, and gives whether it was surely neither stored nor wished before. */
  boolean addIsNew(RowKey.Pair pair) {
    boolean isNew = complete && !mightHold(pair);
    add(pair);
    return isNew;
  }

  private void add(RowKey.Pair pair) {
    if (!filters.isEmpty() && (size < capacity || grow())) {
      long[] words = filters.get(filters.size() - 1);
      int word = word(pair, words);
      long before = words[word];
      words[word] |= bits(pair);
      size += words[word] == before ? 0 : 1;
    }
  }

  /** A Bloom filter in one word costs one cache miss, and a pair is a hash already. */
  private static int word(RowKey.Pair pair, long[] words) {
    return (int) (((pair.low() >>> 32) * words.length) >>> 32);
  }

  private static long bits(RowKey.Pair pair) {
    long low = pair.low();
    return 1L << low | 1L << (low >> 6) | 1L << (low >> 12) | 1L << (low >> 18) | 1L << (low >> 24);
  }

  @SuppressWarnings("ReferenceEquality") // A new list means that it was cleared meanwhile.
  private void scan(List<Window> unflushed) {
    lookups = 0;
    if (filters.isEmpty() && grow()) {
      unflushed.forEach(window -> window.likes().steps().forEach(step -> add(step.wish().pair())));
    }
    if (tooLarge) {
      return;
    }
    scanning = true;
    List<long[]> mine = filters;
    node.indexes()
        .all(space, Indexes.Table.LIKES, scannedTo, PAGE)
        .onComplete(
            page -> {
              if (filters == mine) {
                scanning = false;
                if (page.succeeded()) {
                  scanned(page.result());
                }
              }
            });
  }

  private void scanned(List<Row> page) {
    for (Row row : page) {
      scannedTo = (RowKey.Pair) row.key();
      add(scannedTo);
    }
    complete = page.size() < PAGE && !tooLarge;
  }

  /** A space whose pairs outgrow the node's allowance does without the filter. */
  private boolean grow() {
    long more = Math.max(FIRST_CAPACITY, 3 * capacity);
    if (!node.admission().reserveFilter(bytes(more))) {
      clear();
      tooLarge = true;
      return false;
    }
    capacity += more;
    filters.add(new long[(int) (more / PAIRS_PER_WORD)]);
    return true;
  }

  private static long bytes(long pairs) {
    return pairs / PAIRS_PER_WORD * Long.BYTES;
  }
}
