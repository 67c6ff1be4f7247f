package dev.tally.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes the values that entries, records and heads are made of. {@link Decoder} reads them. */
public final class Encoder {
  /** Begins every entry, chunk and head. None of format 1 begins with this byte. */
  public static final byte FORMAT_MARK = 2 * Store.FORMAT - 1;

  private byte[] bytes;
  private int size;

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
    return tag((char) FORMAT_MARK);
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
  Encoder fixed(long number) {
    reserve(8);
    ByteBuffer.wrap(bytes).putLong(size, number);
    size += 8;
    return this;
  }

  public Encoder text(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    number(utf8.length).reserve(utf8.length);
    System.arraycopy(utf8, 0, bytes, size, utf8.length);
    size += utf8.length;
    return this;
  }

  public <T> Encoder list(List<T> items, Consumer<T> each) {
    number(items.size());
    items.forEach(each);
    return this;
  }

  Encoder measures(Map<String, Long> measures) {
    number(measures.size());
    measures.forEach((name, count) -> text(name).number(count));
    return this;
  }

  Encoder counts(Counts counts) {
    return number(counts.views())
        .number(counts.visitors())
        .number(counts.likes())
        .measures(counts.kinds());
  }

  Encoder countKey(RowKey.Count key) {
    return text(key.content()).number(key.day());
  }

  public Encoder pair(RowKey.Pair key) {
    return fixed(key.high()).fixed(key.low());
  }

  Encoder place(Place place) {
    return number(place.since()).number(place.arrival());
  }

  public Encoder like(Like like) {
    Place place = like.place();
    return (place == null ? flag(false) : flag(true).place(place)).number(like.wishedAt());
  }

  public Encoder flush(Head.Flush flush) {
    return number(flush.upTo())
        .fixed(flush.seal())
        .list(flush.jobs(), queued -> number(queued.window()).edit(queued.job()))
        .number(flush.carried())
        .number(flush.written());
  }

  public Encoder edit(Edit edit) {
    if (edit instanceof Edit.Tags tags) {
      return tag('t').text(tags.content()).list(tags.tags(), this::text);
    } else if (edit instanceof Edit.Baseline baseline) {
      return tag('b').countKey(baseline.row()).measures(baseline.counts()).flag(baseline.total());
    } else if (edit instanceof Edit.Progress progress) {
      return tag('p').text(progress.name()).number(progress.lines()).text(progress.digest());
    } else if (edit instanceof Edit.Merge merge) {
      return tag('m').text(merge.content()).text(merge.into());
    } else if (edit instanceof Edit.Delete delete) {
      return tag('d').text(delete.content());
    } else if (edit instanceof Edit.Repair repair) {
      RowKey.Count after = repair.after();
      tag('r').text(repair.stage().name());
      return (after == null ? flag(false) : flag(true).countKey(after)).number(repair.rows());
    }
    return tag('e').text(((Edit.Erase) edit).user());
  }

  /** Without its {@code upTo}, which all rows of a record share. */
  public Encoder put(Store.Put put) {
    if (put.row() instanceof Row.Count row) {
      tag('c')
          .countKey(row.key())
          .counts(row.counts())
          .counts(row.baseline())
          .list(row.tags(), this::text);
    } else if (put.row() instanceof Row.Liked row) {
      tag('l').pair(row.key()).text(row.content()).text(row.user()).text(row.kind());
      place(row.place()).flag(row.day().isPresent());
      row.day().ifPresent(this::number);
      number(row.wishedAt());
    } else if (put.row() instanceof Row.Unliked row) {
      tag('u').pair(row.key()).number(row.wishedAt());
    } else if (put.row() instanceof Row.Import row) {
      tag('i').text(row.key().name()).number(row.lines()).text(row.digest());
    }
    return flag(put.isNew());
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
    }
  }
}
