package dev.tally.sqlite;

import dev.tally.counter.Marks;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/**
 * One table of marks in memory, in many maps so that growing never stalls an append. Their shares
 * of the fields span a factor of two, so they double at different times and the table as a whole
 * stays equally full.
 */
final class MarkTable {
  static final int BYTES_PER_MARK = 22;

  private static final int MAPS = 64;
  private static final int ROUTE_BITS = 12;
  private static final byte[] ROUTES = new byte[1 << ROUTE_BITS];

  static {
    for (int i = 0; i < ROUTES.length; i++) {
      ROUTES[i] = (byte) (MAPS * Math.log1p((double) i / ROUTES.length) / Math.log(2));
    }
  }

  /** Its row in the log's list of tables. */
  final long id;

  long expiresAt;

  private final Long2IntOpenHashMap[] maps = new Long2IntOpenHashMap[MAPS];

  MarkTable(long id, long expiresAt) {
    this.id = id;
    this.expiresAt = expiresAt;
  }

  int get(long field) {
    return map(field).get(field);
  }

  /** Sets the field, or with {@link Marks#NOTHING} removes it. */
  void put(long field, int value) {
    if (value == Marks.NOTHING) {
      map(field).remove(field);
    } else {
      map(field).put(field, value);
    }
  }

  long size() {
    long size = 0;
    for (Long2IntOpenHashMap map : maps) {
      size += map == null ? 0 : map.size();
    }
    return size;
  }

  private Long2IntOpenHashMap map(long field) {
    int route = ROUTES[(int) (field >>> (Long.SIZE - ROUTE_BITS))];
    if (maps[route] == null) {
      maps[route] = new Long2IntOpenHashMap(2, 0.8f);
      maps[route].defaultReturnValue(Marks.NOTHING);
    }
    return maps[route];
  }
}
