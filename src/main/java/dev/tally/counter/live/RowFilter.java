package dev.tally.counter.live;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.tally.counter.node.Node;
import dev.tally.model.RowKey;
import dev.tally.store.Indexes;
import io.vertx.core.Future;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spares most lookups of rows that do not exist: most users have not liked most contents, and many
 * contents were never counted. It only ever says "surely not stored", so answers stay exact.
 *
 * <p>It holds every key that its scan has found, and every key that it was given since the scan
 * began. The scan advances a page for each quarter of a page of lookups that it could have spared,
 * so an idle space pays nothing for it.
 */
final class RowFilter<K> {
  private static final int PAGE = 2000;
  private static final int LOOKUPS_PER_PAGE = 500;

  /** After it was refused memory, which others may give back. */
  private static final long LOOKUPS_OF_REST = 10_000_000;

  /** A page of a table's keys after this one, or from its start. */
  private interface Scan<K> {
    Future<List<K>> after(@Nullable K key);
  }

  private final Supplier<BloomFilter> empty;
  private final ToLongFunction<K> hash;
  private final Scan<K> scan;

  /** Null until the scan begins. */
  private @Nullable BloomFilter keys;

  private @Nullable K scannedTo;
  private boolean scanning;
  private boolean complete;

  /** Since the last page. Far below zero while it rests. */
  private long lookups;

  private RowFilter(Supplier<BloomFilter> empty, ToLongFunction<K> hash, Scan<K> scan) {
    this.empty = empty;
    this.hash = hash;
    this.scan = scan;
  }

  static RowFilter<RowKey.Pair> ofPairs(Node node, String space) {
    return new RowFilter<>(
        () -> new BloomFilter(node.admission(), 1 << 19),
        RowKey.Pair::low,
        after ->
            node.indexes()
                .all(space, Indexes.Table.LIKES, after, PAGE)
                .map(rows -> Lists.transform(rows, row -> (RowKey.Pair) row.key())));
  }

  /** Ids that share a hash cost a lookup, and no more. */
  static RowFilter<String> ofContents(Node node, String space) {
    return new RowFilter<>(
        () -> new BloomFilter(node.admission(), 1 << 17),
        id -> HashCommon.murmurHash3((long) id.hashCode()),
        after ->
            node.indexes()
                .prefixed(space, new Indexes.Prefix(""), Strings.nullToEmpty(after), PAGE));
  }

  /** For when the store gains rows that it was not told of. */
  void clear() {
    if (keys != null) {
      keys.release();
    }
    keys = null;
    scannedTo = null;
    scanning = false;
    complete = false;
    lookups = 0;
  }

  /** Gives its memory back for good, even if a lookup is still under way. */
  void close() {
    clear();
    lookups = Long.MIN_VALUE;
  }

  boolean surelyLacks(K key) {
    return complete && !requireNonNull(keys).mightHold(hash.applyAsLong(key));
  }

  /**
   * Adds the key, and gives whether it was surely neither stored nor added before. A space whose
   * keys outgrow the node's allowance does without the filter for a time.
   */
  boolean add(K key) {
    long hashed = hash.applyAsLong(key);
    if (keys == null || keys.mightHold(hashed)) {
      return false;
    } else if (!keys.add(hashed)) {
      clear();
      lookups = -LOOKUPS_OF_REST;
    }
    return complete;
  }

  /**
   * Told of a lookup that it might have spared.
   *
   * @param earlier the keys that it was given before now, and that may not be stored yet
   */
  @SuppressWarnings("ReferenceEquality") // Another set means that it was cleared meanwhile.
  void missed(Supplier<Stream<K>> earlier) {
    if (complete || scanning || ++lookups < LOOKUPS_PER_PAGE) {
      return;
    }
    lookups = 0;
    if (keys == null) {
      keys = empty.get();
      earlier.get().forEach(this::add);
    }
    BloomFilter mine = keys;
    scanning = true;
    scan.after(scannedTo)
        .onComplete(
            page -> {
              if (keys == mine) {
                scanning = false;
                if (page.succeeded()) {
                  scanned(page.result());
                }
              }
            });
  }

  private void scanned(List<K> page) {
    page.forEach(this::add);
    scannedTo = Iterables.getLast(page, scannedTo);
    complete = page.size() < PAGE && keys != null;
  }
}
