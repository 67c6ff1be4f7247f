package dev.tally.browser;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Values by hash, of which it keeps the most recently used. Nearly every public view is a miss, and
 * a cache that evicts entry by entry then costs as much as the view; this drops a whole map at
 * once.
 */
final class RecentTable<V> {
  private final int atLeast;
  private Long2ObjectMap<V> recent = new Long2ObjectOpenHashMap<>();
  private Long2ObjectMap<V> older = new Long2ObjectOpenHashMap<>();

  /**
   * @param atLeast how many it keeps; it may keep twice as many
   */
  RecentTable(int atLeast) {
    this.atLeast = atLeast;
  }

  synchronized boolean has(long key) {
    return recent.containsKey(key)
        || (older.containsKey(key) && update(key, Objects::requireNonNull) != null);
  }

  /** Gives the new value. If the function throws, the old one stays. */
  synchronized V update(long key, Function<@Nullable V, V> next) {
    V known = recent.get(key);
    V value = next.apply(known != null ? known : older.get(key));
    if (known == null && recent.size() == atLeast) {
      Long2ObjectMap<V> dropped = older;
      dropped.clear();
      older = recent;
      recent = dropped;
    }
    recent.put(key, value);
    return value;
  }
}
