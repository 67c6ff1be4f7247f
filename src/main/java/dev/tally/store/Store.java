package dev.tally.store;

import dev.tally.model.Place;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The record of all counts. A write's future completes only once the write is durable. */
public interface Store {
  /** The layout of rows, heads, records and journals. A store of a higher format is refused. */
  int FORMAT = 2;

  /** The store is being dropped or restored. */
  Problem REPLACED = Problem.unavailable("the database is being dropped or restored");

  /**
   * A number that changes when the store is copied, dropped or restored, as far as it can tell. It
   * fails with {@link #REPLACED} until that is over.
   */
  default Future<Long> stamp() {
    return Future.succeededFuture(0L);
  }

  /** As {@link #stamp}, but it also tells a copy whose journal was copied with it. */
  default Future<Long> identity() {
    return stamp();
  }

  Future<Optional<Head>> head(String space);

  /** The space's head, if the space was deleted. */
  default Future<Optional<Head>> tombstone(String space) {
    return head(space).map(head -> head.filter(Head::isTombstone));
  }

  /** Gives the space's head, storing this one if it has none. */
  Future<Head> create(String space, Head initial);

  /** Stores the head if the stored one's version is just below it. */
  Future<Boolean> swap(String space, Head next);

  /** The names of the spaces that have a head. */
  Future<List<String>> spaces();

  Future<Void> putChunk(String space, Chunk chunk, byte[] bytes);

  Future<Optional<byte[]>> getChunk(String space, Chunk chunk);

  /** Deletes the chunks of every record that begins at or before this window. */
  Future<Void> dropChunks(String space, long upTo);

  /** Gives those of the rows that exist, in any order. */
  Future<List<Row>> get(String space, Collection<? extends RowKey> keys);

  /**
   * Inserts each new row that is absent, and replaces each other row that is there and has not
   * reached its {@code upTo}. At most one put a key. A key and an {@code upTo} belong to one
   * record, so a repeat is always the same row. No row is written sooner than those before it that
   * are {@link Put#isMoving}.
   *
   * @param puts gone through once, on any thread, so that few need be in memory
   */
  Future<Void> apply(String space, Iterable<Put> puts);

  /** Deletes some of a space's rows and chunks, but not its head. Gives whether it found any. */
  Future<Boolean> dropSome(String space);

  /** Completes once the store's files keep nothing of what was deleted, if Tally owns them. */
  default Future<Void> scrub() {
    return Future.succeededFuture();
  }

  /** The notes whose keys begin with the prefix, by key. */
  Future<List<Note>> notes(String prefix);

  /** Stores the note if the stored one's version is just below it. An absent one's is 0. */
  Future<Boolean> swapNote(Note next);

  /**
   * A small value that nodes share, outside any space's flushes.
   *
   * @param key printable ASCII
   */
  record Note(String key, long version, Buffer body) {
    /** Sorts after every key that begins with the prefix. */
    public static String endOf(String prefix) {
      return prefix + '\177';
    }
  }

  /**
   * A part of a record: the rows that one flush will write.
   *
   * @param upTo the record's first window; once the head is there, it is applied or never will be
   */
  record Chunk(long upTo, long record, int index) {}

  /**
   * @param isNew the row was absent when the record was made, so any row now there is as recent
   */
  record Put(Row row, boolean isNew) {
    /**
     * Whether it may be a day that leaves its total, or a like that leaves another row. A reader
     * may meet such a row twice, but must never miss it.
     */
    public boolean isMoving() {
      return row instanceof Row.Liked like
          ? like.held().listed() && like.place().arrival() < Place.firstArrival(row.upTo())
          : Indexes.Table.of(row.key()) == Indexes.Table.DAYS;
    }
  }

  static void requireFormat(int format) {
    if (format > FORMAT) {
      throw new IllegalStateException(
          "the store has format "
              + format
              + ", newer than this Tally's "
              + FORMAT
              + "; run a newer Tally");
    }
  }
}
