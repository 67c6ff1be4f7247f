package dev.tally.journal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Moment;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Decoder;
import dev.tally.store.EditCodec;
import dev.tally.store.Encoder;
import dev.tally.store.Row;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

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

    R add(Add add);

    R edited(Edited edited);
  }

  void writeTo(Encoder out);

  static BatchItem read(Decoder in) {
    return switch (in.tag()) {
      case 'n' -> new View(in.count(), in.text(), in.moment(), Rule.NO_VIEWER);
      case 'a' -> new View(in.count(), in.text(), in.moment(), Rule.ALWAYS);
      case 'c' -> new View(in.count(), in.text(), in.moment(), Rule.COOLDOWN);
      case 'w' ->
          new Wish(
              in.count(),
              in.text(),
              in.moment(),
              in.pair(),
              in.text(),
              in.text(),
              in.flag(),
              in.number(),
              in.flag(),
              in.flag() ? in.number() : Like.ON_ARRIVAL,
              in.optional(in::held),
              in.like());
      case '+' -> new Add(in.count(), in.text(), in.moment(), in.text(), in.number());
      case 'j' -> new Judged(in.count(), in.text(), in.moment(), in.flag(), in.flag(), in.flag());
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

  record View(int key, String content, Moment when, Rule rule) implements BatchItem {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.view(this);
    }

    @Override
    public void writeTo(Encoder out) {
      out.tag(rule.tag).number(key).text(content).moment(when);
    }
  }

  /**
   * A view whose marks have been read. It is appended again in this form, and so keeps its outcome.
   */
  record Judged(
      int key,
      String content,
      Moment when,
      boolean counted,
      boolean newToContent,
      boolean newToSpace)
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
          .moment(when)
          .flag(counted)
          .flag(newToContent)
          .flag(newToSpace);
    }
  }

  /**
   * A like or an unlike; or, with the hidden kind, a view that counts once and has a view's marks.
   *
   * @param listed whether a like that it begins is in the feed
   * @param rank see {@link Like#after}
   * @param moved the like that it takes from one user, or brings to another; it counts on that
   *     like's day
   * @param prior the pair's state before this window, which the fence on its batch vouches for
   */
  record Wish(
      int key,
      String content,
      Moment when,
      RowKey.Pair pair,
      String user,
      String kind,
      boolean liked,
      long at,
      boolean listed,
      long rank,
      Like.@Nullable Held moved,
      Like prior)
      implements BatchItem {
    public Like applyTo(Like before, long arrival) {
      return before.after(leaves(before, arrival), at, rank);
    }

    private Like.@Nullable Held leaves(Like before, long arrival) {
      if (!liked) {
        return before.holds(kind) ? null : before.held();
      } else if (moved != null) {
        return requireNonNullElse(before.held(), moved);
      }
      return before.holds(kind)
          ? before.held()
          : new Like.Held(kind, new Place(at, arrival), OptionalInt.of(when.day()), listed);
    }

    public Row.Pair row(Like like, long upTo) {
      Like.Held held = like.held();
      return held == null
          ? new Row.Unliked(pair, like.wishedAt(), upTo)
          : new Row.Liked(pair, content, user, held, like.wishedAt(), upTo);
    }

    /** Whether it is a view that counts once, on its first way through the journal. */
    public boolean hasViewMarks() {
      return kind.equals(Like.VIEWED) && rank == Like.ON_ARRIVAL;
    }

    /** The same, but it changes nothing. */
    public Wish voided() {
      return new Wish(
          key, content, when, pair, user, kind, liked, at, listed, Like.NEVER, moved, prior);
    }

    /** The same, but the like that it brings has this number. */
    public Wish renumbered(long arrival) {
      Like.Held like = requireNonNull(moved);
      Like.Held next =
          new Like.Held(kind, new Place(like.place().since(), arrival), like.day(), like.listed());
      return new Wish(key, content, when, pair, user, kind, liked, at, listed, rank, next, prior);
    }

    /** For appending it again: wishes that have come since must win, and those before must not. */
    public Wish again(int nextKey, RowKey.Pair nextPair, Like nextPrior) {
      long fixed = rank == Like.ON_ARRIVAL ? Math.max(at, prior.wishedAt() + 1) : rank;
      return new Wish(
          nextKey, content, when, nextPair, user, kind, liked, at, listed, fixed, moved, nextPrior);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.wish(this);
    }

    @Override
    public void writeTo(Encoder out) {
      out.tag('w').number(key).text(content).moment(when).pair(pair).text(user).text(kind);
      out.flag(liked).number(at).flag(listed).flag(rank != Like.ON_ARRIVAL);
      (rank == Like.ON_ARRIVAL ? out : out.number(rank)).optional(moved, out::held).like(prior);
    }
  }

  record Add(int key, String content, Moment when, String counter, long by) implements BatchItem {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.add(this);
    }

    @Override
    public void writeTo(Encoder out) {
      out.tag('+').number(key).text(content).moment(when).text(counter).number(by);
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
