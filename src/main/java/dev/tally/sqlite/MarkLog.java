package dev.tally.sqlite;

import static java.util.Objects.requireNonNull;

import dev.tally.journal.Marks;
import dev.tally.model.Problem;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The marks of all spaces: held in memory, with their changes logged in the journal's transactions
 * and replayed at the start. Only the journal's thread uses it.
 */
final class MarkLog {
  private static final int CHANGE_BYTES = 12;
  private static final int PREFETCHED = 128;

  /** Spares most appends a write of their tables' expiry. */
  private static final long EXPIRY_GRAIN_MILLIS = 60_000;

  /**
   * Beside other spaces, one may hold this many times the room that is still free. So it stops at
   * seven eighths of the limit, and the next at seven eighths of the rest.
   */
  private static final int HELD_PER_FREE = 7;

  private record Name(String space, String table) {}

  private final Database database;
  private final long maxMarks;
  private final Map<Name, MarkTable> tables = new HashMap<>();
  private final Deque<Long> dropped = new ArrayDeque<>();
  private final Set<String> spaces = ConcurrentHashMap.newKeySet();
  private final Object2LongOpenHashMap<String> sizes = new Object2LongOpenHashMap<>();
  private long size;

  MarkLog(Database database, long maxMarks) throws SQLException {
    this.database = database;
    this.maxMarks = maxMarks;
    try (ResultSet rows = database.query("SELECT id, space, name, expires_at FROM mark_tables")) {
      while (rows.next()) {
        tables.put(
            new Name(rows.getString(2), rows.getString(3)),
            new MarkTable(rows.getLong(1), rows.getLong(4)));
      }
    }
    for (Map.Entry<Name, MarkTable> table : tables.entrySet()) {
      replay(table.getValue());
      grow(table.getKey().space(), table.getValue().size());
    }
    dropped.addAll(
        database.list(
            "SELECT DISTINCT table_id FROM mark_log WHERE table_id NOT IN (SELECT id FROM mark_tables)",
            row -> row.getLong(1)));
  }

  /** Keeps room for this space from now on. Any thread may call it. */
  void expect(String space) {
    spaces.add(space);
  }

  void forget(String space) {
    spaces.remove(space);
  }

  private void grow(String space, long marks) {
    sizes.addTo(space, marks);
    size += marks;
  }

  private void requireRoom(String space, int marks) {
    long free = maxMarks - size - marks;
    long held = sizes.getLong(space);
    if (free < 0 || (spaces.size() > 1 && held + marks > HELD_PER_FREE * free)) {
      throw Problem.unavailable(
          "the space is full: its " + held + " marks fill their share of the heap; raise -Xmx");
    }
  }

  private void replay(MarkTable table) throws SQLException {
    try (ResultSet rows =
        database.query(
            "SELECT changes FROM mark_log WHERE table_id = ? ORDER BY rowid", table.id)) {
      while (rows.next()) {
        for (ByteBuffer changes = ByteBuffer.wrap(rows.getBytes(1)); changes.hasRemaining(); ) {
          table.put(changes.getLong(), changes.getInt());
        }
      }
    }
  }

  /** Tests marks within a transaction. If that does not commit, undo them. */
  final class Trial {
    private final String space;
    private final Marks marks;
    private final byte[] report;
    private final int[] had;
    private final List<Runnable> undoTables = new ArrayList<>();
    private int tested;
    private int added;

    Trial(String space, Marks marks) {
      this.space = space;
      this.marks = marks;
      report = new byte[marks.size()];
      had = new int[marks.size()];
    }

    byte[] run() throws SQLException {
      if (marks.size() > 0) {
        requireRoom(space, marks.size());
      }
      try {
        while (tested < marks.size()) {
          testRun(marks.endOfRun(tested));
        }
      } finally {
        grow(space, added);
      }
      return report;
    }

    private void testRun(int end) throws SQLException {
      Name name = new Name(space, marks.table(tested));
      MarkTable table = marks.value(tested) == Marks.NOTHING ? tables.get(name) : renew(name);
      ByteBuffer changes = ByteBuffer.allocate(CHANGE_BYTES * (end - tested));
      for (int first = tested, mark = first; mark < end; mark = ++tested) {
        if (table != null && (mark - first) % PREFETCHED == 0) {
          table.prefetch(marks, mark, Math.min(end, mark + PREFETCHED));
        }
        had[mark] = table == null ? Marks.NOTHING : table.get(marks.field(mark));
        report[mark] = marks.judge(mark, had[mark], report);
        if (table != null && changed(mark)) {
          table.put(marks.field(mark), marks.value(mark));
          changes.putLong(marks.field(mark)).putInt(marks.value(mark));
          added += report[mark] == Marks.ABSENT ? 1 : 0;
        }
      }
      if (table != null && changes.position() > 0) {
        database.update(
            "INSERT INTO mark_log VALUES (?, ?)",
            table.id,
            Arrays.copyOf(changes.array(), changes.position()));
      }
    }

    private boolean changed(int mark) {
      return report[mark] <= Marks.REPLACED && marks.value(mark) != Marks.NOTHING;
    }

    private MarkTable renew(Name name) throws SQLException {
      long expiresAt = marks.expiresAt() + EXPIRY_GRAIN_MILLIS;
      MarkTable table = tables.get(name);
      if (table == null) {
        String insert =
            "INSERT INTO mark_tables (space, name, expires_at) VALUES (?, ?, ?) RETURNING id";
        table =
            new MarkTable(
                database.list(insert, row -> row.getLong(1), space, name.table(), expiresAt).get(0),
                expiresAt);
        tables.put(name, table);
        undoTables.add(() -> tables.remove(name));
      } else if (table.expiresAt < marks.expiresAt()) {
        database.update("UPDATE mark_tables SET expires_at = ? WHERE id = ?", expiresAt, table.id);
        MarkTable renewed = table;
        long before = table.expiresAt;
        table.expiresAt = expiresAt;
        undoTables.add(() -> renewed.expiresAt = before);
      }
      return table;
    }

    void undo() {
      for (int mark = tested - 1; mark >= 0; mark--) {
        if (changed(mark)) {
          requireNonNull(tables.get(new Name(space, marks.table(mark))))
              .put(marks.field(mark), had[mark]);
        }
      }
      grow(space, -added);
      undoTables.forEach(Runnable::run);
    }
  }

  /** Drops the space's tables that expire by this time. Their log is left to {@link #sweep}. */
  void drop(String space, long time) throws SQLException {
    List<Name> due =
        tables.entrySet().stream()
            .filter(
                table -> table.getKey().space().equals(space) && table.getValue().expiresAt <= time)
            .map(Map.Entry::getKey)
            .toList();
    if (!due.isEmpty()) {
      database.update("DELETE FROM mark_tables WHERE space = ? AND expires_at <= ?", space, time);
    }
    for (Name name : due) {
      MarkTable table = requireNonNull(tables.remove(name));
      grow(space, -table.size());
      dropped.add(table.id);
    }
  }

  /**
   * Deletes a little of the dropped tables' log, so that appends get their turn. False when done.
   */
  boolean sweep() throws SQLException {
    String delete =
        "DELETE FROM mark_log WHERE rowid IN (SELECT rowid FROM mark_log WHERE table_id = ? LIMIT 200)";
    if (!dropped.isEmpty() && database.update(delete, dropped.element()) == 0) {
      dropped.remove();
    }
    return !dropped.isEmpty();
  }
}
