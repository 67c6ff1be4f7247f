package dev.tally.imports;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.tally.model.Problem;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An external merge sort, whose runs are temporary files. */
final class Sorter<T> implements Closeable {
  interface Encoder<T> {
    void write(T row, DataOutput out) throws IOException;
  }

  interface Decoder<T> {
    T read(DataInput in) throws IOException;
  }

  private final Comparator<T> order;
  private final Encoder<T> encoder;
  private final Decoder<T> decoder;
  private final List<FileChannel> files = new ArrayList<>();
  private final List<Iterator<T>> runs = new ArrayList<>();

  Sorter(Comparator<T> order, Encoder<T> encoder, Decoder<T> decoder) {
    this.order = order;
    this.encoder = encoder;
    this.decoder = decoder;
  }

  /** Moves {@code rows} to disk. */
  void spill(Collection<T> rows) {
    try {
      FileChannel file =
          FileChannel.open(Files.createTempFile("tally", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
      files.add(file);
      var out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      for (T row : rows.stream().sorted(order).toList()) {
        encoder.write(row, out);
      }
      out.flush();
      runs.add(readBack(file.position(0), rows.size()));
      rows.clear();
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  /** What was spilled and {@code rest}, in order. It can be read once. */
  Iterator<T> merge(Collection<T> rest) {
    runs.add(rest.stream().sorted(order).toList().iterator());
    return Iterators.mergeSorted(runs, order);
  }

  private Iterator<T> readBack(FileChannel file, int size) {
    var in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
    return new AbstractIterator<>() {
      private int left = size;

      @Override
      protected @Nullable T computeNext() {
        try {
          return left-- > 0 ? decoder.read(in) : endOfData();
        } catch (IOException e) {
          throw noRoom(e);
        }
      }
    };
  }

  private static Problem noRoom(IOException cause) {
    return Problem.invalid(
        "the rows cannot be sorted in %s (%s); choose another folder with -Djava.io.tmpdir"
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()));
  }

  @Override
  public void close() throws IOException {
    for (FileChannel file : files) {
      file.close();
    }
  }
}
