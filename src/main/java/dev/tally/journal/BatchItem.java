package dev.tally.journal;

import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Decoder;
import dev.tally.store.EditCodec;
import dev.tally.store.Encoder;
import dev.tally.store.Row;
import java.util.OptionalInt;

/** An event or an edit, as the journal holds it. */
public sealed interface BatchItem {
  int NO_KEY = -1;

  /** Which of the batch's keys gates this item. */
  int key();

  <R> R accept(Visitor<R> visitor);

  interface Visitor<R> {
    R view(View view);

    R judged(Judged view);

    R wish(Wish wish);

    R edited(Edited edited);
  }

  void writeTo(Encoder out);

  static BatchItem read(Decoder in) {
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
              in.flag() ? in.number() : Like.ON_ARRIVAL,
              in.like());
      case 'j' -> new Judged(in.count(), in.text(), in.count(), in.flag(), in.flag(), in.flag());
      case 'e' -> new Edited(in.count(), EditCodec.read(in), in.number());
      default -> throw in.unknownTag();
    };
  }

  /** How a view's marks decide whether it counts. */
  enum Rule {
    NO_VIEWER('n'),
    ALWAYS('a'),
    COOLDOWN('c'),
    /** The view is a visit only; a wish counts it. */
    ONCE('o');

    private final char tag;

    Rule(char tag) {
      this.tag = tag;
    }
  }

  record View(int key, String content, int day, Rule rule) implements BatchItem {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.view(this);
    }

    @Override
    public void writeTo(Encoder out) {
      out.tag(rule.tag).number(key).text(content).number(day);
    }
  }

  /**
   * A view whose marks have been read. It is appended again in this form, and so keeps its outcome.
   */
  record Judged(
      int key, String content, int day, boolean counted, boolean newToContent, boolean newToSpace)
      implements BatchItem {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.judged(this);
    }

    @Override
    public void writeTo(Encoder out) {
      out.tag('j')
          .number(key)
          .text(content)
          .number(day)
          .flag(counted)
          .flag(newToContent)
          .flag(newToSpace);
    }
  }

  /**
   * A like or an unlike; or, with the hidden kind, a view that counts once and has a view's marks.
   *
   * @param rank see {@link Like#after}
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
      long rank,
      Like prior)
      implements BatchItem {
    public Like applyTo(Like before, long arrival) {
      return before.after(liked, at, rank, arrival);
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

    /** Whether it is a view that counts once, on its first way through the journal. */
    public boolean hasViewMarks() {
      return kind.equals(Like.VIEWED) && rank == Like.ON_ARRIVAL;
    }

    /** For appending it again: wishes that have come since must win, and those before must not. */
    public Wish again(int nextKey, RowKey.Pair nextPair, Like nextPrior) {
      long fixed = rank == Like.ON_ARRIVAL ? Math.max(at, prior.wishedAt() + 1) : rank;
      return new Wish(
          nextKey, content, day, nextPair, user, kind, liked, at, dated, fixed, nextPrior);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.wish(this);
    }

    @Override
    public void writeTo(Encoder out) {
      out.tag('w').number(key).text(content).number(day).pair(pair).text(user).text(kind);
      out.flag(liked).number(at).flag(dated).flag(rank != Like.ON_ARRIVAL);
      (rank == Like.ON_ARRIVAL ? out : out.number(rank)).like(prior);
    }
  }

  /**
   * @param rank as a wish's: {@link Like#ON_ARRIVAL}, or the time at which it was first appended
   */
  record Edited(int key, Edit edit, long rank) implements BatchItem {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.edited(this);
    }

    @Override
    public void writeTo(Encoder out) {
      EditCodec.write(edit, out.tag('e').number(key)).number(rank);
    }
  }
}
