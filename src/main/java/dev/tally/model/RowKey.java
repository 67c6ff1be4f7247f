package dev.tally.model;

import java.nio.ByteBuffer;
import java.util.function.Function;

/** Names a row within its space. */
public sealed interface RowKey {
  <R> R match(Function<Count, R> count, Function<Pair, R> pair, Function<Import, R> progress);

  /** The name under which the stores keep it. */
  default String shelf(String space) {
    return match(count -> count.subject().shelf(space), pair -> space, progress -> space);
  }

  /** In the stores' order: by id, and a subject's total before its days. */
  record Count(Subject subject, Period period) implements RowKey, Comparable<Count> {
    public static Count total(Subject subject) {
      return new Count(subject, Period.ALL_TIME);
    }

    public static Count day(Subject subject, int epochDay) {
      return new Count(subject, Period.day(epochDay));
    }

    public boolean isTotal() {
      return period.equals(Period.ALL_TIME);
    }

    public String id() {
      return subject.storedId();
    }

    @Override
    public int compareTo(Count other) {
      int byId = Ids.ORDER.compare(id(), other.id());
      return byId != 0 ? byId : Integer.compare(rank(), other.rank());
    }

    private int rank() {
      return period.match(() -> Period.FIRST_DAY - 1, day -> day);
    }

    @Override
    public <R> R match(
        Function<Count, R> count, Function<Pair, R> pair, Function<Import, R> progress) {
      return count.apply(this);
    }
  }

  /**
   * A keyed hash of user, content and choice, so that what an unlike leaves behind names nobody.
   */
  record Pair(long high, long low) implements RowKey {
    public static Pair of(byte[] bytes) {
      ByteBuffer buffer = ByteBuffer.wrap(bytes);
      return new Pair(buffer.getLong(), buffer.getLong());
    }

    public byte[] bytes() {
      return ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    }

    @Override
    public <R> R match(
        Function<Count, R> count, Function<Pair, R> pair, Function<Import, R> progress) {
      return pair.apply(this);
    }
  }

  record Import(String name) implements RowKey {
    @Override
    public <R> R match(
        Function<Count, R> count, Function<Pair, R> pair, Function<Import, R> progress) {
      return progress.apply(this);
    }
  }
}
