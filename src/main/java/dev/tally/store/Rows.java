package dev.tally.store;

import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Rows that were asked for by key. One that the store lacks reads as empty. */
public final class Rows {
  public static final Rows NONE = new Rows(List.of());

  private final Map<RowKey, Row> byKey;

  public Rows(List<? extends Row> found) {
    byKey = new HashMap<>(found.size() * 2);
    found.forEach(row -> byKey.put(row.key(), row));
  }

  public int size() {
    return byKey.size();
  }

  public boolean has(RowKey key) {
    return byKey.containsKey(key);
  }

  /** A day may lie in its total, so that must have been asked for too. */
  public Row.Count count(RowKey.Count key) {
    if (byKey.get(key) instanceof Row.Count row) {
      return row;
    }
    return key.isTotal()
        ? Row.Count.empty(key)
        : total(key.subject())
            .latestRow()
            .filter(day -> day.key().equals(key))
            .orElseGet(() -> Row.Count.empty(key));
  }

  public Rows with(List<? extends Row> more) {
    return more.isEmpty()
        ? this
        : new Rows(Stream.<Row>concat(byKey.values().stream(), more.stream()).toList());
  }

  /** The highest window of any. */
  public long upTo() {
    return byKey.values().stream().mapToLong(Row::upTo).max().orElse(0);
  }

  public Row.Count total(Subject subject) {
    return count(RowKey.Count.total(subject));
  }

  /** The keys of the days that are here, in order. */
  public Stream<RowKey.Count> days() {
    return byKey.values().stream()
        .filter(Row.Count.class::isInstance)
        .map(Row.Count.class::cast)
        .flatMap(row -> row.key().isTotal() ? row.latestRow().stream() : Stream.of(row))
        .map(Row.Count::key)
        .distinct()
        .sorted();
  }

  public Row.Pair pair(RowKey.Pair key) {
    return byKey.get(key) instanceof Row.Pair row ? row : new Row.Unliked(key, 0, 0);
  }

  public Like like(RowKey.Pair key) {
    return pair(key).like();
  }

  public Edit.Progress progress(RowKey.Import key) {
    return byKey.get(key) instanceof Row.Import row
        ? new Edit.Progress(key.name(), row.lines(), row.digest())
        : new Edit.Progress(key.name(), 0, "");
  }
}
