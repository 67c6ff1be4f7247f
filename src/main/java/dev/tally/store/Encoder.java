package dev.tally.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.model.Counts;
import dev.tally.model.Job;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Moment;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the plain values that entries, records and heads are made of. {@link Decoder} reads them.
 */
public final class Encoder {
  /** Begins every entry, chunk and head. None of format 1 begins with this byte. */
  public static final byte FORMAT_TAG = 2 * Store.FORMAT - 1;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes;
  private int size;
  private @Nullable Moment lastMoment;

  public Encoder(int capacity) {
    bytes = new byte[capacity];
  }

  int size() {
    return size;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  public Encoder format() {
    return tag((char) FORMAT_TAG);
  }

  public Encoder tag(char tag) {
    reserve(1);
    bytes[size++] = (byte) tag;
    return this;
  }

  public Encoder flag(boolean flag) {
    return number(flag ? 1 : 0);
  }

  /** Zigzag, seven bits a byte. */
  public Encoder number(long number) {
    reserve(10);
    long rest = (number << 1) ^ (number >> 63);
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  /** For hashes and random ids, which are never small. */
  public Encoder fixed(long number) {
    reserve(8);
    LONGS.set(bytes, size, number);
    size += 8;
    return this;
  }

  public Encoder text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  public <T> Encoder list(List<T> items, Consumer<T> each) {
    number(items.size());
    items.forEach(each);
    return this;
  }

  public <K> Encoder map(Map<K, Long> numbers, Consumer<K> key) {
    number(numbers.size());
    numbers.forEach(
        (name, number) -> {
          key.accept(name);
          number(number);
        });
    return this;
  }

  public <T> Encoder optional(@Nullable T value, Consumer<T> present) {
    flag(value != null);
    if (value != null) {
      present.accept(value);
    }
    return this;
  }

  public Encoder measure(Measure measure) {
    return text(measure.label());
  }

  public Encoder counts(Counts counts) {
    return number(counts.views())
        .number(counts.visitors())
        .number(counts.likes())
        .map(counts.others(), this::measure);
  }

  /** Most of a batch's items share theirs. */
  public Encoder moment(Moment moment) {
    boolean same = moment.equals(lastMoment);
    lastMoment = moment;
    return same ? flag(true) : flag(false).number(moment.day()).number(moment.quarter());
  }

  public Encoder bytes(byte[] some) {
    number(some.length).reserve(some.length);
    System.arraycopy(some, 0, bytes, size, some.length);
    size += some.length;
    return this;
  }

  Encoder parts(Set<Job.Rebuild.Part> parts) {
    return list(parts.stream().sorted().toList(), part -> text(part.name()));
  }

  public Encoder countKey(RowKey.Count key) {
    flag(key.subject() instanceof Subject.Tag).text(key.id());
    return key.period().match(() -> flag(false), day -> flag(true).number(day));
  }

  public Encoder pair(RowKey.Pair key) {
    return fixed(key.high()).fixed(key.low());
  }

  public Encoder held(Like.Held held) {
    text(held.kind())
        .number(held.place().since())
        .number(held.place().arrival())
        .flag(held.day().isPresent());
    held.day().ifPresent(this::number);
    return flag(held.listed());
  }

  public Encoder like(Like like) {
    return optional(like.held(), this::held).number(like.wishedAt());
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
    }
  }
}
