package dev.tally.imports;

import com.google.common.math.LongMath;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;

/** The rows of one content and day, added up. */
final class Sum {
  /** A count that no row gave, and that the import therefore leaves as it is. */
  static final long ABSENT = Long.MIN_VALUE;

  static final Comparator<Sum> BY_KEY =
      Comparator.<Sum, String>comparing(sum -> sum.content).thenComparing(sum -> sum.day);

  /** More than the service takes, so that it is the service that refuses them. */
  static final int MAX_TAGS = 32;

  final String content;

  /** An ISO date, or empty for all time. */
  final String day;

  final long firstLine;

  /** One for each column of counts. */
  final long[] counts;

  Set<String> tags;

  Sum(String content, String day, long firstLine, long[] counts, Set<String> tags) {
    this.content = content;
    this.day = day;
    this.firstLine = firstLine;
    this.counts = counts;
    this.tags = tags;
  }

  void add(Sum other) {
    for (int i = 0; i < counts.length; i++) {
      if (other.counts[i] != ABSENT) {
        long sum = LongMath.saturatedAdd(counts[i] == ABSENT ? 0 : counts[i], other.counts[i]);
        counts[i] = Math.max(sum, ABSENT + 1);
      }
    }
    if (tags.size() < MAX_TAGS && !tags.containsAll(other.tags)) {
      tags = new LinkedHashSet<>(tags);
      tags.addAll(other.tags);
    }
  }

  /** Roughly the bytes that it takes in a map. */
  int weight() {
    int weight = 200 + 2 * content.length() + 8 * counts.length;
    for (String tag : tags) {
      weight += 200 + 2 * tag.length();
    }
    return weight;
  }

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
    Set<String> tags = tagCount == 0 ? Collections.emptySet() : new LinkedHashSet<>();
    for (int i = 0; i < tagCount; i++) {
      tags.add(in.readUTF());
    }
    return new Sum(content, day, firstLine, counts, tags);
  }
}
