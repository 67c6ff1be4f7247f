package dev.tally.redis;

import dev.tally.journal.Marks;
import io.vertx.core.buffer.Buffer;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Marks as the journal's script takes them: runs and rules, so that it does little per mark. */
record PackedMarks(List<String> tables, Buffer runs, Buffer rules, Buffer fields) {
  /** Lua unpacks about 8,000 values at most, and HSET takes two for each mark. */
  private static final int MARKS_PER_RUN = 2000;

  /**
   * @param firstKey the index in the script's KEYS of the first table
   */
  static PackedMarks of(Marks marks, int firstKey) {
    Map<String, Integer> tables = new LinkedHashMap<>();
    Buffer runs = Buffer.buffer();
    for (int mark = 0; mark < marks.size(); ) {
      int key = tables.computeIfAbsent(marks.table(mark), table -> firstKey + tables.size());
      for (int end = marks.endOfRun(mark); mark < end; ) {
        int count = distinct(marks, mark, Math.min(end, mark + MARKS_PER_RUN));
        runs.appendInt(key).appendInt(count);
        mark += count;
      }
    }
    ByteBuffer fields = ByteBuffer.allocate(Long.BYTES * marks.size());
    for (int mark = 0; mark < marks.size(); mark++) {
      fields.putLong(marks.field(mark));
    }
    return new PackedMarks(
        List.copyOf(tables.keySet()), runs, rules(marks), Buffer.buffer(fields.array()));
  }

  /** How many marks follow before a field repeats. */
  private static int distinct(Marks marks, int first, int end) {
    LongSet seen = new LongOpenHashSet(Math.min(end - first, 256));
    int mark = first;
    while (mark < end && seen.add(marks.field(mark))) {
      mark++;
    }
    return mark - first;
  }

  private static Buffer rules(Marks marks) {
    Buffer rules = Buffer.buffer();
    for (int first = 0, end; first < marks.size(); first = end) {
      end = marks.endOfRule(first);
      rules
          .appendInt(end - first)
          .appendInt(marks.value(first))
          .appendInt(marks.floor(first))
          .appendInt(marks.gate(first));
    }
    return rules;
  }
}
