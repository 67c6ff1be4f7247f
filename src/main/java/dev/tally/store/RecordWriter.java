package dev.tally.store;

import com.google.common.collect.AbstractIterator;
import dev.tally.async.Sequence;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a record, the rows of one flush, to the store in chunks as they are made. */
public final class RecordWriter {
  /** With the largest possible row on top, a chunk stays below 4 MB. */
  private static final int CHUNK_BYTES = 3 << 20;

  private final Store store;
  private final String space;
  private final long upTo;
  private final long id;
  private final List<byte[]> full = new ArrayList<>();
  private Encoder chunk = new Encoder(1024).format();
  private int written;
  private int rows;

  public RecordWriter(Store store, String space, long upTo, long id) {
    this.store = store;
    this.space = space;
    this.upTo = upTo;
    this.id = id;
  }

  public void add(Row row, boolean isNew) {
    rows++;
    if (chunk.put(new Store.Put(row, isNew)).size() >= CHUNK_BYTES) {
      cut();
    }
  }

  public int rows() {
    return rows;
  }

  /** Stores the chunks that are full. */
  public Future<Void> spill() {
    List<byte[]> chunks = List.copyOf(full);
    full.clear();
    return Sequence.each(
        chunks, bytes -> store.putChunk(space, new Store.Chunk(upTo, id, written++), bytes));
  }

  public Future<Head.Pending> finish(Head.Flush flush) {
    if (chunk.size() > 1) {
      cut();
    }
    return spill().map(done -> new Head.Pending(id, written, flush));
  }

  private void cut() {
    full.add(chunk.toBytes());
    chunk = new Encoder(1024).format();
  }

  /** Decodes the rows as they are asked for. */
  public static Iterable<Store.Put> read(byte[] chunk, long upTo) {
    return () ->
        new AbstractIterator<>() {
          private final Decoder in = new Decoder(chunk).format();

          @Override
          protected Store.@Nullable Put computeNext() {
            return in.hasMore() ? in.put(upTo) : endOfData();
          }
        };
  }
}
