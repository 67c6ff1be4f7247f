package dev.tally.admin;

import dev.tally.model.RowKey;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Walks one table of a snapshot, a page at a time. */
final class Scan {
  /** Read and not yet taken. */
  final Deque<Row> rows = new ArrayDeque<>();

  private final Snapshot snapshot;
  private final Indexes.Table table;
  private @Nullable RowKey after;
  private boolean ended;

  Scan(Snapshot snapshot, Indexes.Table table) {
    this.snapshot = snapshot;
    this.table = table;
  }

  /** Reads the next page if {@link #rows} has run out. */
  Future<Void> fill() {
    if (!needsPage()) {
      return Future.succeededFuture();
    }
    return snapshot
        .page(table, after)
        .map(
            page -> {
              rows.addAll(page);
              ended = page.size() < Snapshot.PAGE;
              after = ended ? null : rows.getLast().key();
              return null;
            });
  }

  /** Whether the next row is unknown until a {@link #fill}. */
  boolean needsPage() {
    return rows.isEmpty() && !ended;
  }
}
