package dev.tally.model;

import java.nio.ByteBuffer;

/** Names a row within its space. */
public sealed interface RowKey {
  /** A content, or {@link Ids#SPACE}, on an epoch day or for {@link #ALL_TIME}. */
  record Count(String content, int day) implements RowKey, Comparable<Count> {
    public static final int ALL_TIME = Integer.MIN_VALUE;

    public static Count allTime(String content) {
      return new Count(content, ALL_TIME);
    }

    public boolean isAllTime() {
      return day == ALL_TIME;
    }

    @Override
    public int compareTo(Count other) {
      int byContent = Ids.ORDER.compare(content, other.content);
      return byContent != 0 ? byContent : Integer.compare(day, other.day);
    }
  }

  /** A keyed hash of user, content and kind, so that what an unlike leaves behind names nobody. */
  record Pair(long high, long low) implements RowKey {
    public static Pair of(byte[] bytes) {
      ByteBuffer buffer = ByteBuffer.wrap(bytes);
      return new Pair(buffer.getLong(), buffer.getLong());
    }

    public byte[] bytes() {
      return ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    }
  }

  record Import(String name) implements RowKey {}
}
