package dev.tally.imports;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.tally.imports.input.Lookahead;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Adds up rows by content and day in bounded memory. */
final class Sums implements Closeable {
  private final long maxWeight;
  private final Map<String, Sum> held = new HashMap<>();
  // Ties go by line, so that tags keep the file's order however the runs fall.
  private final Sorter<Sum> sorter =
      new Sorter<>(Sum.BY_KEY.thenComparingLong(Sum::firstLine), Sum::write, Sum::read);
  private long weight;

  Sums(long maxWeight) {
    this.maxWeight = maxWeight;
  }

  void add(Sum row) {
    int size = held.size();
    held.merge(row.day() + " " + row.content(), row, Sum::plus);
    weight += held.size() > size || !row.tags().isEmpty() ? row.weight() : 0;
    if (weight > maxWeight) {
      sorter.spill(held.values());
      weight = 0;
    }
  }

  /** The sums in order of content and day. Nothing may be added afterwards. */
  Lookahead.Source<Sum> sorted() {
    PeekingIterator<Sum> merged = Iterators.peekingIterator(sorter.merge(held.values()));
    return () -> {
      Sum sum = merged.hasNext() ? merged.next() : null;
      while (sum != null && merged.hasNext() && Sum.BY_KEY.compare(sum, merged.peek()) == 0) {
        sum = sum.plus(Objects.requireNonNull(merged.next()));
      }
      return sum;
    };
  }

  @Override
  public void close() throws IOException {
    sorter.close();
  }
}
