package dev.tally.sqlite;

import static io.vertx.core.Future.failedFuture;

import dev.tally.async.ErrorWatch;
import dev.tally.store.Store;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** One connection, and the one thread that uses it. */
final class Database {
  @FunctionalInterface
  interface Work<T> {
    T run() throws SQLException;
  }

  @FunctionalInterface
  interface Mapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  private static final Logger log = LoggerFactory.getLogger(Database.class);
  private static final long REST_MILLIS = 10;

  private final Context context;
  private final Connection connection;
  private final ExecutorService thread;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  /**
   * A connection's job. There are three readers, so that a sum delays no list, and no list a like.
   */
  enum Role {
    JOURNAL("journal.db", 4),
    WRITER("store.db", 128),
    LOOKUPS("store.db", 4),
    SCANS("store.db", 4),
    SUMS("store.db", 16);

    final String file;
    private final int cacheMegabytes;

    Role(String file, int cacheMegabytes) {
      this.file = file;
      this.cacheMegabytes = cacheMegabytes;
    }
  }

  Database(Context context, Path folder, Role role) throws SQLException, IOException {
    this.context = context;
    SQLiteConfig config = new SQLiteConfig();
    // A flush changes most pages of an index, and pays by the page; an append changes few.
    config.setPageSize(role == Role.JOURNAL ? 4096 : 8192);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setCacheSize(-1024 * role.cacheMegabytes);
    config.setJournalSizeLimit(64 << 20);
    config.setBusyTimeout(1000);
    // An erased user's id must leave the files. FileScrubber does the rest.
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    // A reader's own cache is emptied by every write; mapped pages are not.
    boolean mapped = role != Role.JOURNAL && role != Role.WRITER;
    config.setPragma(SQLiteConfig.Pragma.MMAP_SIZE, mapped ? Long.toString(1L << 40) : "0");
    // One thread uses this connection, so it needs no mutex.
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    config.setGetGeneratedKeys(false);
    keepPrivate(folder.resolve(role.file));
    // As a URI, a folder may have a question mark in its name.
    connection = config.createConnection("jdbc:sqlite:" + folder.resolve(role.file).toUri());
    // Only now: a new file in this mode keeps the page size that it has.
    list("PRAGMA journal_mode = WAL", row -> row.getString(1));
    thread =
        Executors.newSingleThreadExecutor(
            task -> new Thread(task, "tally-" + role.name().toLowerCase(Locale.ROOT)));
  }

  /** It holds user ids and hashing secrets. SQLite gives new side files the same rights. */
  private static void keepPrivate(Path file) throws IOException {
    if (!Files.exists(file)) {
      Files.createFile(file);
    }
    for (String suffix : List.of("", "-wal", "-shm")) {
      Path each = file.resolveSibling(file.getFileName() + suffix);
      if (Files.exists(each)) {
        restrict(each);
      }
    }
  }

  private static void restrict(Path file) throws IOException {
    PosixFileAttributeView rights = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    try {
      if (rights != null) {
        rights.setPermissions(PosixFilePermissions.fromString("rw-------"));
      }
    } catch (FileSystemException e) {
      log.warn("Other users may be able to read {}: {}", file, e.getReason());
    }
  }

  /** The format of the file, which is 0 for a new one. The file of a newer Tally is refused. */
  int format() throws SQLException {
    int format = list("PRAGMA user_version", row -> row.getInt(1)).get(0);
    Store.requireFormat(format);
    return format;
  }

  /**
   * @param steps the script that makes format 1, and then one for each later format
   */
  void prepare(List<String> steps) throws SQLException {
    List<String> due = steps.subList(format(), steps.size());
    if (!due.isEmpty()) {
      script(
          "BEGIN;" + String.join("", due) + "PRAGMA user_version = " + Store.FORMAT + "; COMMIT;");
    }
  }

  void script(String sql) throws SQLException {
    try (Statement script = connection.createStatement()) {
      script.executeUpdate(sql);
    }
  }

  /** Runs the work on this connection's thread, and completes on the context. */
  <T> Future<T> run(Work<T> work) {
    CompletableFuture<T> done = new CompletableFuture<>();
    if (thread.isShutdown()) {
      return failedFuture("the store is closed");
    }
    thread.execute(
        () -> {
          try {
            T result = work.run();
            context.runOnContext(turn -> done.complete(result));
          } catch (SQLException | RuntimeException e) {
            forgetStatements(e);
            context.runOnContext(turn -> done.completeExceptionally(e));
          } catch (Error e) {
            // The executor would replace its thread, and leave the caller waiting for ever.
            context.runOnContext(
                turn -> {
                  ErrorWatch.inspect(e);
                  done.completeExceptionally(e);
                });
          }
        });
    // Vert.x silently drops what a callback throws, unless its future has a context.
    return Future.fromCompletionStage(done, context);
  }

  /** Between the steps of a chore, so that it takes little of the thread and the disk. */
  Future<Void> rest() {
    return context.owner().timer(REST_MILLIS);
  }

  <T> Future<T> runInTransaction(Work<T> work) {
    return run(() -> transaction(work));
  }

  <T> T transaction(Work<T> work) throws SQLException {
    update("BEGIN");
    try {
      T result = work.run();
      update("COMMIT");
      return result;
    } catch (SQLException | RuntimeException e) {
      forgetStatements(e);
      try {
        update("ROLLBACK");
      } catch (SQLException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  /** The driver finalises a statement that fails, so none can be trusted afterwards. */
  private void forgetStatements(Exception cause) {
    for (PreparedStatement statement : statements.values()) {
      try {
        statement.close();
      } catch (SQLException e) {
        cause.addSuppressed(e);
      }
    }
    statements.clear();
  }

  int update(String sql, @Nullable Object... values) throws SQLException {
    return bind(sql, values).executeUpdate();
  }

  /** Runs one statement for each item. */
  <T> void updateAll(String sql, List<T> items, Function<T, @Nullable Object[]> values)
      throws SQLException {
    for (T item : items) {
      bind(sql, values.apply(item)).addBatch();
    }
    if (!items.isEmpty()) {
      statement(sql).executeBatch();
    }
  }

  <T> List<T> list(String sql, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
    List<T> items = new ArrayList<>();
    try (ResultSet rows = query(sql, values)) {
      while (rows.next()) {
        items.add(mapper.map(rows));
      }
    }
    return items;
  }

  ResultSet query(String sql, @Nullable Object... values) throws SQLException {
    return bind(sql, values).executeQuery();
  }

  /** Interrupts the work when it has run this long. */
  <T> T within(Duration limit, Work<T> work) throws SQLException {
    long deadline = System.nanoTime() + limit.toNanos();
    ProgressHandler.setHandler(
        connection,
        100_000,
        new ProgressHandler() {
          @Override
          protected int progress() {
            return System.nanoTime() - deadline > 0 || thread.isShutdown() ? 1 : 0;
          }
        });
    try {
      return work.run();
    } finally {
      ProgressHandler.clearHandler(connection);
    }
  }

  Future<?> close() {
    Future<?> closed =
        run(
            () -> {
              connection.close();
              return true;
            });
    thread.shutdown();
    return closed;
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = statement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private PreparedStatement statement(String sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    return statement;
  }
}
