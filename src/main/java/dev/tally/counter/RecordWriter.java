package dev.tally.counter;

import dev.tally.model.Row;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Writes a record, the rows of one flush, to the store in chunks as they are made. */
final class RecordWriter {
  /**
   * A chunk is applied as one. The more rows share a transaction, the fewer times SQLite writes
   * each page of an index; with the largest possible row a chunk still stays below 4 MB.
   */
  private static final int CHUNK_BYTES = 3 << 20;

  private final Store store;
  private final String space;
  private final long upTo;
  private final long id;
  private final List<byte[]> full = new ArrayList<>();
  private Encoder chunk = new Encoder(1024);
  private int written;
  private int rows;

  RecordWriter(Store store, String space, long upTo, long id) {
    this.store = store;
    this.space = space;
    this.upTo = upTo;
    this.id = id;
  }

  void add(Row row, boolean isNew) {
    rows++;
    if (chunk.put(new Store.Put(row, isNew)).size() >= CHUNK_BYTES) {
      cut();
    }
  }

  int rows() {
    return rows;
  }

  /** Stores the chunks that are full. */
  Future<Void> spill() {
    List<byte[]> chunks = List.copyOf(full);
    full.clear();
    return Sequence.each(
        chunks, bytes -> store.putChunk(space, new Store.Chunk(upTo, id, written++), bytes));
  }

  Future<Head.Pending> finish(Head.Flush flush) {
    if (chunk.size() > 0) {
      cut();
    }
    return spill().map(done -> new Head.Pending(id, written, flush));
  }

  private void cut() {
    full.add(chunk.toBytes());
    chunk = new Encoder(1024);
  }

  static List<Store.Put> read(byte[] chunk, long upTo) {
    List<Store.Put> puts = new ArrayList<>();
    for (Decoder in = new Decoder(chunk); in.hasMore(); ) {
      puts.add(in.put(upTo));
    }
    return puts;
  }
}
