package dev.tally.sqlite;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import dev.tally.format1.Format1;
import dev.tally.journal.Journal;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A journal in SQLite. An append is one transaction, synced before it is answered. */
final class SqliteJournal implements Journal {
  private static final int PAGE_BYTES = 4 << 20;
  private static final int PAGE_ENTRIES = 4096;
  private static final int ENTRIES_PER_DELETE = 32;
  private static final long SWEEP_NANOS = 500_000;

  /** One step of a trim that takes this long is stuck. */
  private static final long MAX_SWEEP_SECONDS = 10;

  /** Kept in memory, so that a current cursor costs no query. */
  private record State(long first, Cursor last, long fence) {}

  private final Database database;
  private final MarkLog marks;
  private final String space;
  private @Nullable State state;

  SqliteJournal(Database database, MarkLog marks, String space) {
    this.database = database;
    this.marks = marks;
    this.space = space;
  }

  @Override
  public Future<Opened> open(long name, long id, byte[] first) {
    return database
        .run(
            () -> {
              if (!database
                  .list(
                      "SELECT 1 FROM journals WHERE space = ? AND name <> ?",
                      row -> true,
                      space,
                      name)
                  .isEmpty()) {
                marks.drop(space, Long.MAX_VALUE);
                database.transaction(this::delete);
              }
              state = database.transaction(() -> load(name, id, first));
              return new Opened(state.last().epoch(), 0);
            })
        .onSuccess(opened -> sweep());
  }

  private State load(long name, long id, byte[] first) throws SQLException {
    if (database.update("INSERT OR IGNORE INTO journals VALUES (?, ?, 1, ?)", space, id, name)
        == 1) {
      insert(1, id, first, new byte[0]);
    }
    String sql =
        """
        SELECT first, epoch, seq, id
        FROM journals JOIN entries USING (space) WHERE space = ?1 ORDER BY seq DESC LIMIT 1""";
    return database
        .list(
            sql,
            row ->
                new State(
                    row.getLong(1),
                    new Cursor(row.getLong(2), row.getLong(3), row.getLong(4)),
                    row.getLong(3)),
            space)
        .get(0);
  }

  @Override
  public Future<Reply> read(Cursor cursor) {
    return database.run(() -> after(cursor));
  }

  private Reply after(Cursor cursor) throws SQLException {
    if (state == null || cursor.epoch() != state.last().epoch()) {
      return Break.LOST;
    } else if (cursor.equals(state.last())) {
      return new Page(List.of(), false, null);
    } else if (cursor.seq() != 0 && cursor.seq() < state.first()) {
      return Break.TRIMMED;
    }
    List<Logged> entries = new ArrayList<>();
    try (ResultSet rows =
        database.query(
            "SELECT seq, id, body, report FROM entries WHERE space = ? AND seq >= ? ORDER BY seq",
            space,
            Math.max(cursor.seq(), state.first()))) {
      if (cursor.seq() != 0 && !(rows.next() && rows.getLong(2) == cursor.id())) {
        return Break.LOST;
      }
      for (int bytes = 0; bytes < PAGE_BYTES && entries.size() < PAGE_ENTRIES && rows.next(); ) {
        Logged logged =
            new Logged(
                rows.getLong(1),
                rows.getLong(2),
                Format1.entry(rows.getBytes(3)),
                rows.getBytes(4));
        entries.add(logged);
        bytes += logged.body().length;
      }
    }
    return new Page(entries, entries.get(entries.size() - 1).seq() < state.last().seq(), null);
  }

  @Override
  public Future<Reply> append(Cursor cursor, Draft draft) {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(draft.millisLeft());
    return database
        .run(
            () -> {
              Reply reply = after(cursor);
              if (state == null
                  || !(reply instanceof Page page)
                  || page.more()
                  || System.nanoTime() - deadline > 0
                  || cursor.seq() < state.fence()) {
                return reply;
              }
              return new Page(page.entries(), false, commit(state, draft));
            })
        .onSuccess(
            reply -> {
              if (draft.trimTo() > 0) {
                sweep();
              }
            });
  }

  private byte[] commit(State before, Draft draft) {
    long seq = before.last().seq() + 1;
    MarkLog.Trial trial = marks.new Trial(space, draft.marks());
    try {
      byte[] report =
          database.transaction(
              () -> {
                byte[] tested = trial.run();
                insert(seq, draft.id(), draft.body(), tested);
                if (draft.trimTo() > before.first()) {
                  database.update(
                      "UPDATE journals SET first = ? WHERE space = ?", draft.trimTo(), space);
                }
                return tested;
              });
      state =
          new State(
              Math.max(before.first(), draft.trimTo()),
              new Cursor(before.last().epoch(), seq, draft.id()),
              draft.fence() == Fence.RAISE ? seq : before.fence());
      return report;
    } catch (SQLException e) {
      trial.undo();
      throw unwritable(e);
    }
  }

  private static Problem unwritable(Throwable cause) {
    return Problem.unavailable("the journal cannot be written: " + cause.getMessage());
  }

  private void insert(long seq, long id, byte[] body, byte[] report) throws SQLException {
    database.update("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", space, seq, id, body, report);
  }

  /**
   * Deletes what a trim left, between appends: a busy half minute's entries take a tenth of a
   * second. If this fails, the next trim goes on.
   */
  private void sweep() {
    Sequence.repeat(
        () ->
            sweepSome().compose(more -> more ? database.rest().map(true) : succeededFuture(false)));
  }

  @Override
  public Future<Void> finishTrim() {
    return Sequence.repeat(() -> sweepSome().timeout(MAX_SWEEP_SECONDS, TimeUnit.SECONDS))
        .recover(failure -> failedFuture(unwritable(failure)));
  }

  private Future<Boolean> sweepSome() {
    return database.runInTransaction(() -> state != null && deleteSome(state.first()));
  }

  /** Stops once half a millisecond has passed. Gives whether any may be left. */
  private boolean deleteSome(long before) throws SQLException {
    String delete =
        "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries WHERE space = ? AND seq < ? LIMIT ?)";
    long until = System.nanoTime() + SWEEP_NANOS;
    boolean more;
    do {
      more = database.update(delete, space, before, ENTRIES_PER_DELETE) == ENTRIES_PER_DELETE;
    } while (more && System.nanoTime() - until < 0);
    return more;
  }

  @Override
  public Future<Void> expire(long name, long now) {
    return Sequence.repeat(
        () ->
            database.run(
                () -> {
                  marks.drop(space, now);
                  return marks.sweep();
                }));
  }

  @Override
  public Future<Boolean> wipe(Cursor last) {
    return database.runInTransaction(() -> state != null && state.last().equals(last) && delete());
  }

  @Override
  public Future<Void> drop(long name) {
    return database
        .runInTransaction(this::delete)
        .compose(deleted -> expire(name, Long.MAX_VALUE))
        .onSuccess(dropped -> marks.forget(space));
  }

  private boolean delete() throws SQLException {
    state = null;
    database.update("DELETE FROM entries WHERE space = ?", space);
    return database.update("DELETE FROM journals WHERE space = ?", space) > 0;
  }

  @Override
  public boolean isShared() {
    return false;
  }
}
