package dev.tally.sqlite;

import static io.vertx.core.Future.failedFuture;

import com.google.common.collect.Lists;
import dev.tally.async.Sequence;
import dev.tally.counter.node.Stores;
import dev.tally.text.Bundled;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.sqlite.SQLiteJDBCLoader;

/** Opens the embedded store: two files, so that a flush never blocks an append. */
public final class Sqlite {
  private Sqlite() {}

  /** Call it on the context where the stores' futures should complete. */
  public static Future<Stores> open(Vertx vertx, Path folder) {
    Context context = vertx.getOrCreateContext();
    return context
        .executeBlocking(Sqlite::loadNativeLibrary, false)
        .compose(loaded -> open(context, folder));
  }

  private static boolean loadNativeLibrary() {
    try {
      return SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      throw new IllegalStateException(
          "cannot load SQLite's native library from the temporary folder "
              + System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"))
              + ", which must exist, be writable and not be mounted noexec; name another with -Djava.io.tmpdir",
          e);
    }
  }

  private static Future<Stores> open(Context context, Path folder) {
    List<Supplier<Future<?>>> closers = new ArrayList<>();
    Supplier<Future<?>> closer =
        () -> Sequence.each(Lists.reverse(closers), close -> close.get().otherwiseEmpty());
    return context
        .executeBlocking(() -> open(context, folder, closers, closer), false)
        .recover(
            failure -> {
              String cause =
                  failure instanceof IOException ? failure.toString() : failure.getMessage();
              return closer
                  .get()
                  .transform(
                      closed ->
                          failedFuture(
                              new IllegalStateException(
                                  "cannot open the data folder " + folder + ": " + cause,
                                  failure)));
            });
  }

  private static Stores open(
      Context context, Path folder, List<Supplier<Future<?>>> closers, Supplier<Future<?>> closer)
      throws IOException, SQLException {
    FolderLock lock = new FolderLock(folder);
    closers.add(lock::release);
    // Before the store is opened, which would make one.
    if (isEmpty(folder, Database.Role.WRITER) && !isEmpty(folder, Database.Role.JOURNAL)) {
      throw storeIsMissing();
    }
    Opener opener =
        role -> {
          Database database = new Database(context, folder, role);
          closers.add(database::close);
          return database;
        };
    List<FileScrubber> scrubbers = new ArrayList<>();
    closers.add(() -> Future.join(scrubbers.stream().map(FileScrubber::close).toList()));
    Database writer = opener.open(Database.Role.WRITER);
    FileScrubber storeScrubber =
        new FileScrubber(writer, folder.resolve(Database.Role.WRITER.file));
    scrubbers.add(storeScrubber);
    Database journal = opener.open(Database.Role.JOURNAL);
    scrubbers.add(new FileScrubber(journal, folder.resolve(Database.Role.JOURNAL.file)));
    if (writer.format() == 0 && journal.format() > 0) {
      throw storeIsMissing();
    }
    // Format 1 left what it deleted in the files. Only the journal is small enough to rewrite.
    if (writer.format() == 1) {
      storeScrubber.scrubFreePages();
    }
    if (journal.format() == 1) {
      journal.script("VACUUM");
    }
    writer.prepare(List.of(storeSchema(), Bundled.text(Sqlite.class, "store-2.sql")));
    journal.prepare(
        List.of(
            Bundled.text(Sqlite.class, "journal.sql"),
            Bundled.text(Sqlite.class, "journal-2.sql")));
    MarkLog marks =
        new MarkLog(journal, Runtime.getRuntime().maxMemory() / 3 / MarkTable.BYTES_PER_MARK);
    Database lookups = opener.open(Database.Role.LOOKUPS);
    Database scans = opener.open(Database.Role.SCANS);
    Database sums = opener.open(Database.Role.SUMS);
    return new Stores(
        space -> {
          marks.expect(space);
          return new SqliteJournal(journal, marks, space);
        },
        new SqliteStore(
            writer,
            lookups,
            scans,
            scrubbers,
            identityOf(folder.resolve(Database.Role.WRITER.file))),
        new SqliteIndexes(scans, sums),
        closer);
  }

  /** A copy has another inode. The device's number is left out, since a reboot may change it. */
  private static long identityOf(Path file) throws IOException {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix")
        ? (Long) Files.getAttribute(file, "unix:ino")
        : file.toRealPath().toString().hashCode();
  }

  private static boolean isEmpty(Path folder, Database.Role role) throws IOException {
    Path file = folder.resolve(role.file);
    return Files.notExists(file) || Files.size(file) == 0;
  }

  private static IllegalStateException storeIsMissing() {
    return new IllegalStateException(
        "store.db, which holds the counts, is missing or empty beside journal.db. Put it back;"
            + " or, to start from zero or to restore an export, move journal.db* and store.db* away");
  }

  private static String storeSchema() {
    String counts = Bundled.text(Sqlite.class, "counts.sql");
    String lists = Bundled.text(Sqlite.class, "lists.sql");
    return counts.replace("{table}", "contents")
        + counts.replace("{table}", "days")
        + Bundled.text(Sqlite.class, "store.sql")
        + lists.replace("{side}", "content")
        + lists.replace("{side}", "user");
  }

  private interface Opener {
    Database open(Database.Role role) throws SQLException, IOException;
  }
}
