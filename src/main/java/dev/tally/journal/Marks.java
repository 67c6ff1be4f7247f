package dev.tally.journal;

import dev.tally.store.Decoder;
import dev.tally.store.Encoder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;

/**
 * The marks that a batch tests, in order. All de-duplication is this one step: replace a field's
 * value if it is absent or at most a floor, and report what was there.
 */
public final class Marks {
  /** How long a table is kept after it was last written to. */
  public static final long KEEP_MILLIS = 86_400_000;

  public static final Marks NONE = new Marks(0, 0);

  /** Reports. A mark is skipped unless its gate, an earlier mark, reported {@link #ABSENT}. */
  public static final byte ABSENT = 0, REPLACED = 1, KEPT = 2, SKIPPED = 3, UNEXPECTED = 4;

  /** A value that meets every expectation. */
  public static final int ANY = 0;

  /** As a value: only look. As a floor: never replace. As a gate: none. */
  public static final int NOTHING = -1;

  private final long expiresAt;
  private final List<String> tables;
  private final LongArrayList fields;
  private final IntArrayList rules;

  /**
   * @param expiresAt until when the tables that are written to must be kept
   */
  public Marks(long expiresAt, int expected) {
    this.expiresAt = expiresAt;
    tables = new ArrayList<>(expected);
    fields = new LongArrayList(expected);
    rules = new IntArrayList(3 * expected);
  }

  /** A floor that never replaces, and reports {@link #UNEXPECTED} for any other value. */
  public static int expecting(int value) {
    return ~value;
  }

  public void add(String table, long field, int value, int floor, int gate) {
    tables.add(table);
    fields.add(field);
    rules.add(value);
    rules.add(floor);
    rules.add(gate);
  }

  /** Where the marks that follow this one stop sharing its table, or stop being mere looks. */
  public int endOfRun(int mark) {
    int end = mark + 1;
    while (end < size()
        && table(end).equals(table(mark))
        && (value(end) == NOTHING) == (value(mark) == NOTHING)) {
      end++;
    }
    return end;
  }

  /** A mark's report, given the value that its field had and the reports before it. */
  public byte judge(int mark, int had, byte[] report) {
    if (gate(mark) != NOTHING && report[gate(mark)] != ABSENT) {
      return SKIPPED;
    }
    int floor = floor(mark);
    if (had == NOTHING) {
      return ABSENT;
    } else if (floor < expecting(ANY) && had != ANY && floor != expecting(had)) {
      return UNEXPECTED;
    }
    return had <= floor ? REPLACED : KEPT;
  }

  /** In about eight bytes a mark, since neighbours share their rules. */
  public byte[] pack() {
    Encoder out = new Encoder(32 + Long.BYTES * size());
    for (int first = 0, end; first < size(); first = end) {
      end = endOfRule(first);
      out.text(table(first))
          .number(value(first))
          .number(floor(first))
          .number(gate(first))
          .number(end - first);
      for (int mark = first; mark < end; mark++) {
        out.fixed(field(mark));
      }
    }
    return out.toBytes();
  }

  public static Marks unpack(byte[] packed) {
    Marks marks = new Marks(0, packed.length / Long.BYTES);
    for (Decoder in = new Decoder(packed); in.hasMore(); ) {
      String table = in.text();
      int value = in.count();
      int floor = in.count();
      int gate = in.count();
      for (int left = in.count(); left > 0; left--) {
        marks.add(table, in.fixed(), value, floor, gate);
      }
    }
    return marks;
  }

  /** Where the marks that follow this one stop sharing all but their field. */
  public int endOfRule(int mark) {
    int end = mark + 1;
    while (end < size()
        && value(end) == value(mark)
        && floor(end) == floor(mark)
        && gate(end) == gate(mark)
        && table(end).equals(table(mark))) {
      end++;
    }
    return end;
  }

  public long expiresAt() {
    return expiresAt;
  }

  public int size() {
    return fields.size();
  }

  public String table(int mark) {
    return tables.get(mark);
  }

  public long field(int mark) {
    return fields.getLong(mark);
  }

  public int value(int mark) {
    return rules.getInt(3 * mark);
  }

  public int floor(int mark) {
    return rules.getInt(3 * mark + 1);
  }

  public int gate(int mark) {
    return rules.getInt(3 * mark + 2);
  }
}
