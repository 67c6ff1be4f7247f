package dev.tally.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads what {@link Encoder} wrote. It leans on Java's left-to-right evaluation of arguments. */
public final class Decoder {
  private final byte[] bytes;
  private int position;

  public Decoder(byte[] bytes) {
    this.bytes = bytes;
  }

  public Decoder format() {
    if (tag() != Encoder.FORMAT_MARK) {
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

  Counts counts() {
    return new Counts(number(), number(), number(), map(this::text));
  }

  RowKey.Count countKey() {
    return new RowKey.Count(text(), count());
  }

  public RowKey.Pair pair() {
    return new RowKey.Pair(fixed(), fixed());
  }

  Place place() {
    return new Place(number(), number());
  }

  public Like like() {
    return new Like(flag() ? place() : null, number());
  }

  public Head.Flush flush() {
    return new Head.Flush(
        number(),
        fixed(),
        list(() -> new Head.Queued(number(), (Edit.Job) edit())),
        number(),
        number());
  }

  public Edit edit() {
    return switch (tag()) {
      case 't' -> new Edit.Tags(text(), list(this::text));
      case 'b' -> new Edit.Baseline(countKey(), map(this::text), flag());
      case 'p' -> new Edit.Progress(text(), number(), text());
      case 'm' -> new Edit.Merge(text(), text());
      case 'd' -> new Edit.Delete(text());
      case 'e' -> new Edit.Erase(text());
      case 'r' ->
          new Edit.Repair(Edit.Repair.Stage.valueOf(text()), flag() ? countKey() : null, number());
      default -> throw unknownTag();
    };
  }

  Store.Put put(long upTo) {
    Row row =
        switch (tag()) {
          case 'c' -> new Row.Count(countKey(), counts(), counts(), list(this::text), upTo);
          case 'l' ->
              new Row.Liked(
                  pair(),
                  text(),
                  text(),
                  text(),
                  place(),
                  flag() ? OptionalInt.of(count()) : OptionalInt.empty(),
                  number(),
                  upTo);
          case 'u' -> new Row.Unliked(pair(), number(), upTo);
          case 'i' -> new Row.Import(new RowKey.Import(text()), number(), text(), upTo);
          default -> throw unknownTag();
        };
    return new Store.Put(row, flag());
  }

  public IllegalStateException unknownTag() {
    return new IllegalStateException(
        "unknown tag at byte " + position + "; written by a newer Tally?");
  }
}
