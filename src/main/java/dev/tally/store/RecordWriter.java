package dev.tally.store;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;

/** Writes a record, the rows of one flush, in chunks as they are made. */
public final class RecordWriter {
  /** A chunk has one row more than this, at most. */
  public static final int CHUNK_BYTES = 900 << 10;

  private final BiFunction<Store.Chunk, byte[], Future<Void>> store;
  private final long firstWindow;
  private final long id;
  private Encoder chunk = new Encoder(1024).format();
  private int written;
  private int rows;

  /**
   * @param id random, so that rival records stay apart
   */
  public RecordWriter(
      long firstWindow, long id, BiFunction<Store.Chunk, byte[], Future<Void>> store) {
    this.firstWindow = firstWindow;
    this.id = id;
    this.store = store;
  }

  /** Completes when it is ready for more. */
  public Future<Void> add(Collection<Store.Put> puts) {
    List<byte[]> full = new ArrayList<>();
    for (Store.Put put : puts) {
      if (RowCodec.write(put, chunk).size() >= CHUNK_BYTES) {
        full.add(cut());
      }
    }
    rows += puts.size();
    return Sequence.each(full, this::write);
  }

  public int rows() {
    return rows;
  }

  public Future<Head.Pending> finish(Flush flush) {
    Future<Void> last = chunk.size() > 1 ? write(cut()) : succeededFuture();
    return last.map(done -> new Head.Pending(id, written, flush));
  }

  private byte[] cut() {
    byte[] bytes = chunk.toBytes();
    chunk = new Encoder(1024).format();
    return bytes;
  }

  private Future<Void> write(byte[] bytes) {
    return store.apply(new Store.Chunk(firstWindow, id, written++), bytes);
  }
}
