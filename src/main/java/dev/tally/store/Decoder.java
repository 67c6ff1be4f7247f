package dev.tally.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.model.Counts;
import dev.tally.model.Job;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Moment;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote. It leans on Java's left-to-right evaluation of arguments. */
public final class Decoder {
  private final byte[] bytes;
  private int position;
  private Moment lastMoment = Moment.onDay(0);

  public Decoder(byte[] bytes) {
    this.bytes = bytes;
  }

  public Decoder format() {
    if (tag() != Encoder.FORMAT_TAG) {
      throw unknownTag();
    }
    return this;
  }

  public boolean hasMore() {
    return position < bytes.length;
  }

  public char tag() {
    return (char) bytes[position++];
  }

  public boolean flag() {
    return number() != 0;
  }

  public long number() {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      zigzag |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }

  public int count() {
    return Math.toIntExact(number());
  }

  public long fixed() {
    position += 8;
    return ByteBuffer.wrap(bytes).getLong(position - 8);
  }

  public String text() {
    int length = count();
    position += length;
    return new String(bytes, position - length, length, UTF_8);
  }

  public <T> List<T> list(Supplier<T> each) {
    int size = count();
    return size == 0 ? List.of() : Stream.generate(each).limit(size).toList();
  }

  public <K> Map<K, Long> map(Supplier<K> key) {
    int size = count();
    if (size == 0) {
      return Map.of();
    }
    Map<K, Long> map = new HashMap<>();
    for (int i = 0; i < size; i++) {
      map.put(key.get(), number());
    }
    return Map.copyOf(map);
  }

  public <T> @Nullable T optional(Supplier<T> present) {
    return flag() ? present.get() : null;
  }

  public Measure measure() {
    return Measure.labelled(text());
  }

  public Counts counts() {
    return new Counts(number(), number(), number(), map(this::measure));
  }

  public Moment moment() {
    lastMoment = flag() ? lastMoment : new Moment(count(), count());
    return lastMoment;
  }

  public byte[] bytes() {
    int length = count();
    Objects.checkFromIndexSize(position, length, bytes.length);
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  Set<Job.Rebuild.Part> parts() {
    return Set.copyOf(list(() -> Job.Rebuild.Part.valueOf(text())));
  }

  public RowKey.Count countKey() {
    return new RowKey.Count(
        flag() ? new Subject.Tag(text()) : Subject.stored(text()),
        flag() ? Period.day(count()) : Period.ALL_TIME);
  }

  public RowKey.Pair pair() {
    return new RowKey.Pair(fixed(), fixed());
  }

  public Like.Held held() {
    return new Like.Held(
        text(),
        new Place(number(), number()),
        flag() ? OptionalInt.of(count()) : OptionalInt.empty(),
        flag());
  }

  public Like like() {
    return new Like(optional(this::held), number());
  }

  public IllegalStateException unknownTag() {
    return new IllegalStateException(
        "unknown tag at byte " + position + "; written by a newer Tally?");
  }
}
