package dev.tally.counter;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.tally.model.Row;
import dev.tally.model.RowKey;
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
final class PairFilter {
  private static final int PAGE = 2000;
  private static final int LOOKUPS_PER_PAGE = 500;
  private static final long FIRST_CAPACITY = 1 << 19;
  private static final double FALSE_POSITIVES = 0.01;

  /** At that rate of false positives, rounded up. */
  private static final double BYTES_PER_PAIR = 1.25;

  private final Node node;
  private final String space;

  /** Each four times the size of the one before; the last takes new pairs. */
  private List<BloomFilter<Long>> filters = new ArrayList<>();

  private long capacity;
  private long size;
  private RowKey.@Nullable Pair scannedTo;
  private boolean scanning;
  private boolean complete;
  private boolean tooLarge;
  private int lookups;

  PairFilter(Node node, String space) {
    this.node = node;
    this.space = space;
  }

  /** For when the store gains pairs that were never wished in this node's sight. */
  void clear() {
    node.backlog().reserveFilter(-bytes(capacity));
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
    for (int i = 0; i < filters.size(); i++) {
      if (filters.get(i).mightContain(pair.high())) {
        return true;
      }
    }
    return false;
  }

  void add(RowKey.Pair pair) {
    if (!filters.isEmpty()
        && (size < capacity || grow())
        && filters.get(filters.size() - 1).put(pair.high())) {
      size++;
    }
  }

  @SuppressWarnings("ReferenceEquality") // A new list means that it was cleared meanwhile.
  private void scan(List<Window> unflushed) {
    lookups = 0;
    if (filters.isEmpty() && grow()) {
      unflushed.forEach(window -> window.wishes.steps().forEach(step -> add(step.wish().pair())));
    }
    if (tooLarge) {
      return;
    }
    scanning = true;
    List<BloomFilter<Long>> mine = filters;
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
    if (!node.backlog().reserveFilter(bytes(more))) {
      clear();
      tooLarge = true;
      return false;
    }
    capacity += more;
    filters.add(BloomFilter.create(Funnels.longFunnel(), more, FALSE_POSITIVES));
    return true;
  }

  private static long bytes(long pairs) {
    return (long) (pairs * BYTES_PER_PAIR);
  }
}
