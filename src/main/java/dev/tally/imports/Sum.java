package dev.tally.imports;

import com.google.common.math.LongMath;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows of one content and day, added up.
 *
 * @param day an ISO date, or empty for all time
 * @param counts one for each column of counts
 */
@SuppressWarnings("ArrayRecordComponent") // Sums are compared only by their keys.
record Sum(String content, String day, long firstLine, long[] counts, List<String> tags) {
  /** A count that no row gave, and that the import therefore leaves as it is. */
  static final long ABSENT = Long.MIN_VALUE;

  static final Comparator<Sum> BY_KEY =
      (a, b) -> {
        int order = a.content.compareTo(b.content);
        return order != 0 ? order : a.day.compareTo(b.day);
      };

  /** More than the service takes, so that it is the service that refuses them. */
  private static final int MAX_TAGS = 32;

  Sum plus(Sum other) {
    long[] sums = counts.clone();
    for (int i = 0; i < sums.length; i++) {
      if (other.counts[i] != ABSENT) {
        long sum = LongMath.saturatedAdd(sums[i] == ABSENT ? 0 : sums[i], other.counts[i]);
        sums[i] = Math.max(sum, ABSENT + 1);
      }
    }
    List<String> all =
        tags.size() >= MAX_TAGS || other.tags.isEmpty()
            ? tags
            : Stream.concat(tags.stream(), other.tags.stream()).distinct().toList();
    return new Sum(content, day, firstLine, sums, all);
  }

  /** Roughly the bytes that it takes in a map. */
  int weight() {
    int weight = 250 + 4 * content.length() + 8 * counts.length;
    for (String tag : tags) {
      weight += 200 + 2 * tag.length();
    }
    return weight;
  }

  /** By hand, since JSON makes a large import a fifth slower. */
  void write(DataOutput out) throws IOException {
    out.writeUTF(content);
    out.writeUTF(day);
    out.writeLong(firstLine);
    out.writeShort(counts.length);
    for (long count : counts) {
      out.writeLong(count);
    }
    out.writeShort(tags.size());
    for (String tag : tags) {
      out.writeUTF(tag);
    }
  }

  static Sum read(DataInput in) throws IOException {
    String content = in.readUTF();
    String day = in.readUTF();
    long firstLine = in.readLong();
    long[] counts = new long[in.readShort()];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = in.readLong();
    }
    int tagCount = in.readShort();
    List<String> tags = new ArrayList<>(tagCount);
    for (int i = 0; i < tagCount; i++) {
      tags.add(in.readUTF());
    }
    return new Sum(content, day, firstLine, counts, tags);
  }
}
