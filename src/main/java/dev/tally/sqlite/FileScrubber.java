package dev.tally.sqlite;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Takes what was deleted out of a database's files.
 *
 * <p>Even with {@code secure_delete}, SQLite leaves old pages in its log, and copies of about one
 * row in a hundred in the unused middle of a page that it has rearranged. Only VACUUM would clear
 * those, by stopping all writes while it rewrites the file. This empties the log and zeroes the
 * unused bytes in place, a slice at a time between writes. SQLite never reads them, so readers and
 * a crash are harmless. The layout is that of https://sqlite.org/fileformat2.html.
 */
final class FileScrubber {
  /** Below this, a page's first byte tells a b-tree's type from the start of a page number. */
  private static final int MAX_PAGES = (1 << 25) - 1;

  private static final int BYTES_PER_SLICE = 32 << 20;
  private static final int BYTES_PER_READ = 256 << 10;
  private static final int FILE_HEADER_BYTES = 100;
  private static final int FIRST_FREE_TRUNK_AT = 32;
  private static final int INTERIOR_INDEX = 2, INTERIOR_TABLE = 5, LEAF_INDEX = 10, LEAF_TABLE = 13;

  private final Database database;
  private final int pageBytes;
  private final byte[] zeros;

  /** Closing it would drop SQLite's locks on the file, so it stays open as long as they do. */
  private final FileChannel file;

  private Future<Void> latest = succeededFuture();
  private boolean latestWaits;

  /**
   * @param database the only connection that writes to the file
   */
  FileScrubber(Database database, Path path) throws SQLException, IOException {
    this.database = database;
    database.script("PRAGMA max_page_count = " + MAX_PAGES);
    pageBytes = database.list("PRAGMA page_size", row -> row.getInt(1)).get(0);
    zeros = new byte[pageBytes];
    file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  /** Callers who come during a pass share the next one. */
  Future<Void> scrub() {
    if (!latestWaits) {
      latestWaits = true;
      latest =
          latest.transform(
              earlier -> {
                latestWaits = false;
                return pass();
              });
    }
    return latest;
  }

  private Future<Void> pass() {
    AtomicLong position = new AtomicLong();
    return Sequence.repeat(
        () ->
            database.run(
                () -> {
                  try {
                    return !emptyLog() || scrubSlice(position.getAndAdd(BYTES_PER_SLICE));
                  } catch (IOException e) {
                    throw new SQLException(e);
                  }
                }));
  }

  /**
   * Afterwards the file has the only copy of each page. It fails while a long read needs the log.
   */
  private boolean emptyLog() throws SQLException {
    boolean busy =
        database.list("PRAGMA wal_checkpoint(TRUNCATE)", row -> row.getBoolean(1)).get(0);
    database.script("PRAGMA shrink_memory");
    return !busy;
  }

  /** Gives whether the file goes on. */
  private boolean scrubSlice(long start) throws IOException {
    long end = Math.min(file.size(), start + BYTES_PER_SLICE);
    ByteBuffer pages = ByteBuffer.allocate(BYTES_PER_READ);
    for (long at = start; at < end; at += BYTES_PER_READ) {
      read(pages, at);
      for (int page = 0; page + pageBytes <= pages.limit(); page += pageBytes) {
        scrubPage(pages.slice(page, pageBytes), at + page);
      }
    }
    file.force(false);
    return end < file.size();
  }

  private void scrubPage(ByteBuffer page, long at) throws IOException {
    int header = at == 0 ? FILE_HEADER_BYTES : 0;
    int pointers =
        switch (page.get(header)) {
          case INTERIOR_INDEX, INTERIOR_TABLE -> header + 12;
          case LEAF_INDEX, LEAF_TABLE -> header + 8;
          default -> -1;
        };
    if (pointers >= 0) {
      zero(page, at, pointers + 2 * page.getChar(header + 3), page.getChar(header + 5));
      // Each free block begins with the place of the next, which is further on, and its own size.
      for (int block = page.getChar(header + 1), last = 0;
          block > last;
          last = block, block = page.getChar(block)) {
        zero(page, at, block + 4, block + page.getChar(block + 2));
      }
    }
  }

  /**
   * Zeroes the pages that were freed without {@code secure_delete}. Call it before any other use.
   */
  void scrubFreePages() throws SQLException, IOException {
    if (!emptyLog()) {
      throw new SQLException("another program is reading it");
    }
    ByteBuffer trunk = read(ByteBuffer.allocate(pageBytes), 0);
    ByteBuffer leaf = ByteBuffer.allocate(pageBytes);
    for (int next = trunk.getInt(FIRST_FREE_TRUNK_AT); next != 0; next = trunk.getInt(0)) {
      int leaves = read(trunk, offset(next)).getInt(4);
      zero(trunk, offset(next), 8 + 4 * leaves, pageBytes);
      for (int i = 0; i < leaves; i++) {
        long at = offset(trunk.getInt(8 + 4 * i));
        zero(read(leaf, at), at, 0, leaf.limit());
      }
    }
    file.force(false);
  }

  private long offset(int pageNumber) {
    return (pageNumber - 1L) * pageBytes;
  }

  private ByteBuffer read(ByteBuffer into, long at) throws IOException {
    into.clear();
    while (into.hasRemaining() && file.read(into, at + into.position()) >= 0) {
      // Until it is full, or the file ends.
    }
    return into.flip();
  }

  private void zero(ByteBuffer page, long at, int from, int to) throws IOException {
    ByteBuffer blank = ByteBuffer.wrap(zeros, 0, Math.max(0, to - from));
    if (blank.hasRemaining() && !page.slice(from, to - from).equals(blank)) {
      while (blank.hasRemaining()) {
        file.write(blank, at + from + blank.position());
      }
    }
  }

  Future<?> close() {
    try {
      file.close();
      return succeededFuture();
    } catch (IOException e) {
      return failedFuture(e);
    }
  }
}
