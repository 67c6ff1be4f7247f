package dev.tally.journal;

import dev.tally.model.Moment;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The layout of a batch's marks, and so of their report.
 *
 * <p>Each idempotency key is tested in yesterday's table, in tomorrow's, since clocks differ at
 * midnight, and then set in today's; each test is gated by the one before. Then come two marks for
 * each view that has a viewer, in its day's table: (viewer, content) and (viewer).
 */
public final class BatchMarks {
  private static final long DAY_MILLIS = 86_400_000;
  private static final int TESTS_PER_KEY = 3;

  /**
   * @param fingerprint of its event, or {@link Marks#ANY}
   */
  public record Key(long hash, int fingerprint) {}

  private final Marks marks;
  private final int keys;
  private int tableDay;
  private String table = "";

  public BatchMarks(long now, List<Key> all, int expectedViews) {
    marks = new Marks(now + Marks.KEEP_MILLIS, TESTS_PER_KEY * all.size() + 2 * expectedViews);
    keys = all.size();
    long day = Math.floorDiv(now, DAY_MILLIS);
    for (long tested : keys == 0 ? new long[0] : new long[] {day - 1, day + 1, day}) {
      String keyTable = "keys:" + tested;
      for (Key key : all) {
        int gate = tested == day - 1 ? Marks.NOTHING : marks.size() - keys;
        int value = tested == day ? key.fingerprint() : Marks.NOTHING;
        marks.add(keyTable, key.hash(), value, Marks.expecting(key.fingerprint()), gate);
      }
    }
  }

  public void addView(
      int key, int day, long at, long cooldownMillis, long viewer, long viewerAndContent) {
    if (day != tableDay || table.isEmpty()) {
      tableDay = day;
      table = "views:" + day;
    }
    // Measured from two days before, a time of this day fits an int and stays above any cooldown.
    int time = (int) (at - (day - 2) * DAY_MILLIS);
    int floor = cooldownMillis == 0 ? Marks.NOTHING : (int) (time - cooldownMillis);
    int gate = key == BatchItem.NO_KEY ? Marks.NOTHING : lastTest(keys, key);
    marks.add(table, viewerAndContent, time, floor, gate);
    marks.add(table, viewer, time, floor, gate);
  }

  /**
   * Sets the marks of an earlier batch's views again; nothing reads their report. A view that had
   * changed no mark says only that its viewer was there, and starts no cooldown.
   */
  public void restoreViews(Entry.Batch batch, Marks earlier, byte[] report) {
    for (int mark = TESTS_PER_KEY * batch.keys(); mark < earlier.size(); mark++) {
      boolean kept = report[mark] == Marks.KEPT;
      if (report[mark] != Marks.SKIPPED) {
        marks.add(
            earlier.table(mark),
            earlier.field(mark),
            kept ? 0 : earlier.value(mark),
            kept ? Marks.NOTHING : earlier.floor(mark),
            Marks.NOTHING);
      }
    }
  }

  /** One of an earlier batch's keys. */
  public static Key key(Entry.Batch batch, Marks earlier, int key) {
    int mark = lastTest(batch.keys(), key);
    return new Key(earlier.field(mark), earlier.value(mark));
  }

  public Marks marks() {
    return marks;
  }

  private static int lastTest(int keys, int key) {
    return (TESTS_PER_KEY - 1) * keys + key;
  }

  /** Reads a batch's report, one view after another. */
  public static final class Report {
    private final byte[] report;
    private final int keys;
    private int view;

    public Report(Entry.Batch batch, byte[] report) {
      this.report = report;
      keys = batch.keys();
      view = TESTS_PER_KEY * keys - 2;
    }

    public boolean isNew(int key) {
      return key == BatchItem.NO_KEY || report[lastTest(keys, key)] == Marks.ABSENT;
    }

    /** Whether a key that is not new was first used for another event. */
    public boolean isReused(int key) {
      return IntStream.range(0, TESTS_PER_KEY)
          .anyMatch(test -> report[test * keys + key] == Marks.UNEXPECTED);
    }

    /** What the next view did. Call it once for each, in order. */
    public BatchItem.Judged judge(int key, String content, Moment when, BatchItem.Rule rule) {
      if (rule == BatchItem.Rule.NO_VIEWER) {
        return new BatchItem.Judged(key, content, when, true, false, false);
      }
      view += 2;
      boolean counted =
          rule == BatchItem.Rule.ALWAYS
              || (rule == BatchItem.Rule.COOLDOWN && report[view] != Marks.KEPT);
      return new BatchItem.Judged(
          key,
          content,
          when,
          counted,
          report[view] == Marks.ABSENT,
          report[view + 1] == Marks.ABSENT);
    }
  }
}
