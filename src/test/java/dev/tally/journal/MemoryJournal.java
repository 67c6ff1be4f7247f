package dev.tally.journal;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A journal in memory, whose calls complete at once. */
public final class MemoryJournal implements Journal {
  private record Mark(String table, long field) {}

  private final int pageEntries;
  private final List<Logged> entries = new ArrayList<>();
  private final Map<Mark, Integer> values = new HashMap<>();
  private final Map<String, Long> expiries = new HashMap<>();
  private long epoch;
  private long fence;

  public MemoryJournal(int pageEntries) {
    this.pageEntries = pageEntries;
  }

  /** What a replica or a snapshot would hold now. */
  public MemoryJournal copy() {
    MemoryJournal copy = new MemoryJournal(pageEntries);
    copy.entries.addAll(entries);
    copy.values.putAll(values);
    copy.expiries.putAll(expiries);
    copy.epoch = epoch;
    copy.fence = fence;
    return copy;
  }

  public List<Logged> entries() {
    return List.copyOf(entries);
  }

  @Override
  public Future<Opened> open(long name, long id, byte[] first) {
    if (entries.isEmpty()) {
      epoch = id;
      fence = 1;
      entries.add(new Logged(1, id, first, new byte[0]));
    }
    return succeededFuture(new Opened(epoch, epoch));
  }

  @Override
  public Future<Reply> read(Cursor cursor) {
    return succeededFuture(after(cursor));
  }

  private Reply after(Cursor cursor) {
    if (entries.isEmpty() || cursor.epoch() != epoch) {
      return Break.LOST;
    }
    int from = 0;
    if (cursor.seq() != 0) {
      from = (int) (cursor.seq() - entries.get(0).seq()) + 1;
      if (from < 1) {
        return Break.TRIMMED;
      } else if (from > entries.size() || entries.get(from - 1).id() != cursor.id()) {
        return Break.LOST;
      }
    }
    int to = Math.min(entries.size(), from + pageEntries);
    return new Page(List.copyOf(entries.subList(from, to)), to < entries.size(), null);
  }

  @Override
  public Future<Reply> append(Cursor cursor, Draft draft) {
    Reply reply = after(cursor);
    if (!(reply instanceof Page page)
        || page.more()
        || draft.millisLeft() < 0
        || cursor.seq() < fence) {
      return succeededFuture(reply);
    }
    long seq = entries.get(entries.size() - 1).seq() + 1;
    byte[] report = test(draft.marks());
    entries.add(new Logged(seq, draft.id(), draft.body(), report));
    entries.removeIf(entry -> entry.seq() < draft.trimTo());
    if (draft.fence() == Fence.RAISE) {
      fence = seq;
    }
    return succeededFuture(new Page(page.entries(), false, report));
  }

  private byte[] test(Marks marks) {
    byte[] report = new byte[marks.size()];
    for (int i = 0; i < report.length; i++) {
      Mark mark = new Mark(marks.table(i), marks.field(i));
      report[i] = marks.judge(i, values.getOrDefault(mark, Marks.NOTHING), report);
      if (marks.value(i) != Marks.NOTHING) {
        expiries.merge(mark.table(), marks.expiresAt(), Math::max);
        if (report[i] == Marks.ABSENT || report[i] == Marks.REPLACED) {
          values.put(mark, marks.value(i));
        }
      }
    }
    return report;
  }

  @Override
  public Future<Void> expire(long name, long now) {
    if (expiries.values().removeIf(expiresAt -> expiresAt <= now)) {
      values.keySet().removeIf(mark -> !expiries.containsKey(mark.table()));
    }
    return succeededFuture();
  }

  @Override
  public Future<Boolean> wipe(Cursor last) {
    boolean atEnd = after(last) instanceof Page page && page.entries().isEmpty();
    if (atEnd) {
      entries.clear();
    }
    return succeededFuture(atEnd);
  }

  @Override
  public Future<Void> drop(long name) {
    entries.clear();
    return expire(name, Long.MAX_VALUE);
  }

  @Override
  public boolean isShared() {
    return true;
  }
}
