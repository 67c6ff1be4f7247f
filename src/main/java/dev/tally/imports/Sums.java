package dev.tally.imports;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.tally.imports.input.Lookahead;
import dev.tally.model.Problem;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds up rows by content and day in bounded memory: an external merge sort. */
final class Sums implements Closeable {
  private final long maxWeight;
  private final Map<String, Sum> held = new HashMap<>();
  private final List<FileChannel> files = new ArrayList<>();
  private final List<Iterator<Sum>> runs = new ArrayList<>();
  private long weight;

  Sums(long maxWeight) {
    this.maxWeight = maxWeight;
  }

  void add(Sum row) {
    int size = held.size();
    held.merge(row.day() + " " + row.content(), row, Sum::plus);
    weight += held.size() > size || !row.tags().isEmpty() ? row.weight() : 0;
    if (weight > maxWeight) {
      spill();
    }
  }

  /** The sums in order of content and day. Nothing may be added afterwards. */
  Lookahead.Source<Sum> sorted() {
    runs.add(inOrder().iterator());
    // Ties go by line, so that tags keep the file's order however the runs fall.
    PeekingIterator<Sum> merged =
        Iterators.peekingIterator(
            Iterators.mergeSorted(runs, Sum.BY_KEY.thenComparingLong(Sum::firstLine)));
    return () -> {
      Sum sum = merged.hasNext() ? merged.next() : null;
      while (sum != null && merged.hasNext() && Sum.BY_KEY.compare(sum, merged.peek()) == 0) {
        sum = sum.plus(Objects.requireNonNull(merged.next()));
      }
      return sum;
    };
  }

  private List<Sum> inOrder() {
    return held.values().stream().sorted(Sum.BY_KEY).toList();
  }

  private void spill() {
    try {
      FileChannel file =
          FileChannel.open(Files.createTempFile("tally", ".sums"), READ, WRITE, DELETE_ON_CLOSE);
      files.add(file);
      var out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      for (Sum sum : inOrder()) {
        sum.write(out);
      }
      out.flush();
      runs.add(readBack(file.position(0), held.size()));
      held.clear();
      weight = 0;
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  private static Iterator<Sum> readBack(FileChannel file, int size) {
    var in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
    return new AbstractIterator<>() {
      private int left = size;

      @Override
      protected @Nullable Sum computeNext() {
        try {
          return left-- > 0 ? Sum.read(in) : endOfData();
        } catch (IOException e) {
          throw noRoom(e);
        }
      }
    };
  }

  private static Problem noRoom(IOException cause) {
    return Problem.invalid(
        "the rows cannot be summed in %s (%s); choose another folder with -Djava.io.tmpdir"
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()));
  }

  @Override
  public void close() throws IOException {
    for (FileChannel file : files) {
      file.close();
    }
  }
}
