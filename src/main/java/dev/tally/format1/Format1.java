package dev.tally.format1;

import dev.tally.journal.BatchItem;
import dev.tally.journal.Entry;
import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Edit;
import dev.tally.model.Job;
import dev.tally.model.Like;
import dev.tally.model.Moment;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Subject;
import dev.tally.store.Decoder;
import dev.tally.store.Encoder;
import dev.tally.store.Flush;
import dev.tally.store.Head;
import dev.tally.store.Roster;
import dev.tally.store.Row;
import dev.tally.store.RowCodec;
import dev.tally.store.Store;
import dev.tally.store.Timeline;
import dev.tally.store.Traits;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Turns stored bytes of format 1 into today's, and leaves others as they are. So the usual recovery
 * and flush finish what a node of that format left, and no row is rewritten for its layout.
 */
public final class Format1 {
  /** The last part of the Redis key that held a journal's state. */
  public static final String JOURNAL_STATE_KEY = "state";

  /** The field of a MongoDB document that held the head. A node of format 1 fails without it. */
  public static final String HEAD_FIELD = "head";

  private final Decoder in;

  private Format1(byte[] bytes) {
    in = new Decoder(bytes);
  }

  public static Head head(byte[] bytes) {
    return bytes[0] == Encoder.FORMAT_TAG ? Head.decode(bytes) : new Format1(bytes).head();
  }

  public static byte[] entry(byte[] bytes) {
    return beginsWithOneOf("BSFA", bytes) ? new Format1(bytes).entry().encode() : bytes;
  }

  public static byte[] chunk(byte[] bytes) {
    return beginsWithOneOf("clui", bytes) ? new Format1(bytes).chunk() : bytes;
  }

  private static boolean beginsWithOneOf(String tags, byte[] bytes) {
    return bytes.length > 0 && tags.indexOf(bytes[0]) >= 0;
  }

  private Head head() {
    return new Head(
        in.number(),
        Traits.plain(new Secret(in.fixed(), in.fixed()), in.flag(), true),
        flush(),
        in.flag() ? new Head.Pending(in.fixed(), in.count(), flush()) : null,
        in.map(in::fixed),
        Timeline.FIRST,
        Roster.of(0, 0));
  }

  private Flush flush() {
    long upTo = in.number();
    long seal = in.fixed();
    return new Flush(
        upTo,
        Timeline.FIRST_ERA,
        seal,
        seal != 0,
        in.list(() -> new Flush.Queued(in.number(), (Job) edit())),
        Map.of(),
        0,
        upTo,
        Period.LAST_DAY);
  }

  private Entry entry() {
    return switch (in.tag()) {
      case 'B' -> new Entry.Batch(0, 0, in.number(), in.count(), in.list(this::item));
      case 'S' -> new Entry.Seal(in.number());
      case 'F' -> new Entry.Flushed(flush());
      case 'A' -> new Entry.Awaited(in.number());
      default -> throw in.unknownTag();
    };
  }

  private BatchItem item() {
    return switch (in.tag()) {
      case 'n' -> view(BatchItem.Rule.NO_VIEWER);
      case 'a' -> view(BatchItem.Rule.ALWAYS);
      case 'c' -> view(BatchItem.Rule.COOLDOWN);
      case 'w' -> wish(in.count(), in.text(), in.count(), pair(), in.text(), in.text());
      case 'e' -> new BatchItem.Edited(in.count(), edit(), Like.ON_ARRIVAL);
      default -> throw in.unknownTag();
    };
  }

  private BatchItem.Wish wish(
      int key, String content, int day, RowKey.Pair pair, String user, String kind) {
    boolean liked = in.flag();
    long at = in.number();
    boolean dated = in.flag();
    Like prior = new Like(in.flag() ? held(kind) : null, in.number());
    return new BatchItem.Wish(
        key,
        content,
        Moment.onDay(day),
        pair,
        user,
        kind,
        liked,
        at,
        false,
        dated ? at : Like.ON_ARRIVAL,
        null,
        prior);
  }

  private BatchItem.View view(BatchItem.Rule rule) {
    return new BatchItem.View(in.count(), in.text(), Moment.onDay(in.count()), rule);
  }

  private Edit edit() {
    return switch (in.tag()) {
      case 't' -> Edit.Describe.tags(in.text(), in.list(in::text));
      case 'b' -> new Edit.Baseline(countKey(), in.map(in::measure), in.flag());
      case 'p' -> new Edit.Progress(in.text(), in.number(), in.text());
      case 'm' -> new Job.Merge(in.text(), in.text());
      case 'd' -> new Job.Delete(in.text());
      case 'e' -> new Job.Erase(in.text());
      default -> throw in.unknownTag();
    };
  }

  private byte[] chunk() {
    Encoder out = new Encoder(1024).format();
    while (in.hasMore()) {
      RowCodec.write(new Store.Put(row(), in.flag()), out);
    }
    return out.toBytes();
  }

  /** A chunk does not hold its rows' window. */
  private Row row() {
    return switch (in.tag()) {
      case 'c' ->
          new Row.Count(
              countKey(),
              counts(),
              counts(),
              Description.of(in.list(in::text), "", false),
              null,
              Row.Recent.NONE,
              0);
      case 'l' -> new Row.Liked(pair(), in.text(), in.text(), held(in.text()), in.number(), 0);
      case 'u' -> new Row.Unliked(pair(), in.number(), 0);
      case 'i' -> new Row.Import(new RowKey.Import(in.text()), in.number(), in.text(), 0);
      default -> throw in.unknownTag();
    };
  }

  private Counts counts() {
    return new Counts(in.number(), in.number(), in.number(), in.map(in::measure));
  }

  private RowKey.Count countKey() {
    Subject subject = Subject.stored(in.text());
    int day = in.count();
    return day == Integer.MIN_VALUE ? RowKey.Count.total(subject) : RowKey.Count.day(subject, day);
  }

  private RowKey.Pair pair() {
    return new RowKey.Pair(in.fixed(), in.fixed());
  }

  private Like.Held held(String kind) {
    return new Like.Held(kind, new Place(in.number(), in.number()), OptionalInt.empty(), false);
  }
}
