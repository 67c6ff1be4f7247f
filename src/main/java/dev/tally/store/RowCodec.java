package dev.tally.store;

import com.google.common.collect.AbstractIterator;
import dev.tally.model.Description;
import dev.tally.model.RowKey;
import org.jspecify.annotations.Nullable;

/** A record's rows as bytes, and back. They share one {@code upTo}, which is left out. */
public record RowCodec(Encoder out) implements Row.Visitor<Encoder> {
  public static Encoder write(Store.Put put, Encoder out) {
    return put.row().accept(new RowCodec(out)).flag(put.isNew());
  }

  /** Decodes the rows as they are asked for. */
  public static Iterable<Store.Put> read(byte[] chunk, long upTo) {
    return () ->
        new AbstractIterator<>() {
          private final Decoder in = new Decoder(chunk).format();

          @Override
          protected Store.@Nullable Put computeNext() {
            return in.hasMore() ? new Store.Put(row(in, upTo), in.flag()) : endOfData();
          }
        };
  }

  private static Row row(Decoder in, long upTo) {
    return switch (in.tag()) {
      case 'c' ->
          new Row.Count(
              in.countKey(),
              in.counts(),
              in.counts(),
              Description.of(in.list(in::text), in.text(), in.flag()),
              in.optional(() -> new Row.LatestDay(in.count(), in.counts(), in.counts())),
              new Row.Recent(Hours.unpack(in.bytes()), in.number()),
              upTo);
      case 'l' -> new Row.Liked(in.pair(), in.text(), in.text(), in.held(), in.number(), upTo);
      case 'u' -> new Row.Unliked(in.pair(), in.number(), upTo);
      case 'i' -> new Row.Import(new RowKey.Import(in.text()), in.number(), in.text(), upTo);
      default -> throw in.unknownTag();
    };
  }

  @Override
  public Encoder count(Row.Count row) {
    return out.tag('c')
        .countKey(row.key())
        .counts(row.counts())
        .counts(row.baseline())
        .list(row.description().tags(), out::text)
        .text(row.description().title())
        .flag(row.description().hidden())
        .optional(
            row.latest(), day -> out.number(day.day()).counts(day.counts()).counts(day.baseline()))
        .bytes(row.recent().hours().packed())
        .number(row.recent().heat());
  }

  @Override
  public Encoder liked(Row.Liked row) {
    return out.tag('l')
        .pair(row.key())
        .text(row.content())
        .text(row.user())
        .held(row.held())
        .number(row.wishedAt());
  }

  @Override
  public Encoder unliked(Row.Unliked row) {
    return out.tag('u').pair(row.key()).number(row.wishedAt());
  }

  @Override
  public Encoder progress(Row.Import row) {
    return out.tag('i').text(row.key().name()).number(row.lines()).text(row.digest());
  }
}
