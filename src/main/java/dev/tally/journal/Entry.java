package dev.tally.journal;

import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Decoder;
import dev.tally.store.Encoder;
import dev.tally.store.Head;
import dev.tally.store.Row;
import java.util.List;
import java.util.OptionalInt;

/** What a journal holds. Every node derives the same outcomes from the same entries. */
public sealed interface Entry {
  /** Ends a window. A journal always begins with the seal of a window that is flushed. */
  record Seal(long window) implements Entry {}

  /** Retires the windows that the store now holds. */
  record Flushed(Head.Flush flush) implements Entry {}

  /** A caller waited for this window's flush, so no node may answer from an older ranking. */
  record Awaited(long window) implements Entry {}

  /**
   * The report has three marks for each key, of which the last tells whether it is new, and then
   * two for each view with a viewer: (viewer, content) and (viewer).
   */
  record Batch(long time, int keys, List<Item> items) implements Entry {}

  sealed interface Item {
    int NO_KEY = -1;

    /** Which of the batch's keys gates this item. */
    int key();
  }

  /** How a view's marks decide whether it counts. */
  enum Rule {
    NO_VIEWER('n'),
    ALWAYS('a'),
    COOLDOWN('c');

    final char tag;

    Rule(char tag) {
      this.tag = tag;
    }
  }

  record View(int key, String content, int day, Rule rule) implements Item {}

  /**
   * A like or an unlike; or, with the hidden kind, a view that counts once and has a view's marks.
   *
   * @param prior the pair's state before this window, which the fence on its batch vouches for
   */
  record Wish(
      int key,
      String content,
      int day,
      RowKey.Pair pair,
      String user,
      String kind,
      boolean liked,
      long at,
      boolean dated,
      Like prior)
      implements Item {
    public Like applyTo(Like before, long arrival) {
      return before.after(liked, at, dated, arrival);
    }

    /**
     * @param countedOn the day of the like, if the pair is liked
     */
    public Row.Pair row(Like like, OptionalInt countedOn, long upTo) {
      Place place = like.place();
      return place == null
          ? new Row.Unliked(pair, like.wishedAt(), upTo)
          : new Row.Liked(pair, content, user, kind, place, countedOn, like.wishedAt(), upTo);
    }

    public boolean isView() {
      return kind.equals(Like.VIEWED);
    }
  }

  record Edited(int key, Edit edit) implements Item {}

  default byte[] encode() {
    if (this instanceof Batch batch) {
      Encoder out =
          new Encoder(32 + 24 * batch.items().size())
              .format()
              .tag('B')
              .number(batch.time())
              .number(batch.keys());
      return out.list(batch.items(), item -> encode(item, out)).toBytes();
    }
    Encoder out = new Encoder(32).format();
    if (this instanceof Seal seal) {
      out.tag('S').number(seal.window());
    } else if (this instanceof Flushed flushed) {
      out.tag('F').flush(flushed.flush());
    } else if (this instanceof Awaited awaited) {
      out.tag('A').number(awaited.window());
    }
    return out.toBytes();
  }

  private static void encode(Item item, Encoder out) {
    if (item instanceof View view) {
      out.tag(view.rule().tag).number(view.key()).text(view.content()).number(view.day());
    } else if (item instanceof Wish wish) {
      out.tag('w').number(wish.key()).text(wish.content()).number(wish.day());
      out.pair(wish.pair()).text(wish.user()).text(wish.kind());
      out.flag(wish.liked()).number(wish.at()).flag(wish.dated()).like(wish.prior());
    } else if (item instanceof Edited edited) {
      out.tag('e').number(edited.key()).edit(edited.edit());
    }
  }

  static Entry decode(byte[] bytes) {
    Decoder in = new Decoder(bytes).format();
    return switch (in.tag()) {
      case 'B' -> new Batch(in.number(), in.count(), in.list(() -> item(in)));
      case 'S' -> new Seal(in.number());
      case 'F' -> new Flushed(in.flush());
      case 'A' -> new Awaited(in.number());
      default -> throw in.unknownTag();
    };
  }

  private static Item item(Decoder in) {
    return switch (in.tag()) {
      case 'n' -> new View(in.count(), in.text(), in.count(), Rule.NO_VIEWER);
      case 'a' -> new View(in.count(), in.text(), in.count(), Rule.ALWAYS);
      case 'c' -> new View(in.count(), in.text(), in.count(), Rule.COOLDOWN);
      case 'w' ->
          new Wish(
              in.count(),
              in.text(),
              in.count(),
              in.pair(),
              in.text(),
              in.text(),
              in.flag(),
              in.number(),
              in.flag(),
              in.like());
      case 'e' -> new Edited(in.count(), in.edit());
      default -> throw in.unknownTag();
    };
  }
}
