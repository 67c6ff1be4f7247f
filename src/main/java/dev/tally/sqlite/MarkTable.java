package dev.tally.sqlite;

import dev.tally.journal.Marks;
import it.unimi.dsi.fastutil.HashCommon;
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

  private static final class Part extends Long2IntOpenHashMap {
    private static final long serialVersionUID = 1;

    Part() {
      super(2, 0.8f);
      defaultReturnValue(Marks.NOTHING);
    }

    /** Reads the slot where the search for a field begins. */
    long peek(long field) {
      int slot = (int) HashCommon.mix(field) & mask;
      return key[slot] + value[slot];
    }
  }

  /** Its row in the log's list of tables. */
  final long id;

  long expiresAt;

  private final Part[] maps = new Part[MAPS];

  /** Only keeps the compiler from dropping the reads of {@link #prefetch}. */
  long peeked;

  MarkTable(long id, long expiresAt) {
    this.id = id;
    this.expiresAt = expiresAt;
  }

  /** Nearly every mark misses the processor's cache; in a loop without branches misses overlap. */
  void prefetch(Marks marks, int first, int end) {
    long sum = 0;
    for (int mark = first; mark < end; mark++) {
      sum += map(marks.field(mark)).peek(marks.field(mark));
    }
    peeked = sum;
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
    for (Part map : maps) {
      size += map == null ? 0 : map.size();
    }
    return size;
  }

  private Part map(long field) {
    int route = ROUTES[(int) (field >>> (Long.SIZE - ROUTE_BITS))];
    if (maps[route] == null) {
      maps[route] = new Part();
    }
    return maps[route];
  }
}
