package dev.tally.webhook;

import dev.tally.model.Place;
import dev.tally.query.NewLikes;
import dev.tally.store.Decoder;
import dev.tally.store.Encoder;
import dev.tally.store.Head;
import dev.tally.store.Row;
import dev.tally.store.Timeline;
import java.util.List;

/**
 * How far a webhook has come in the feed. When the store gets another past, as by a restore,
 * arrivals say nothing of what was sent. The feed is then read again, and what it holds at that
 * moment is judged by its time.
 *
 * @param lineage tells stores apart even before their first flush, when cursors do not
 * @param reached the time of the last like sent, or of the webhook's adding
 * @param skipped a like that is below this both in time and in arrival is not sent
 */
record Bookmark(NewLikes.Cursor cursor, long lineage, long reached, Place skipped) {
  /** Likes arrive in the order of their times only as far as the nodes' clocks agree. */
  private static final long OVERLAP_MILLIS = 60_000;

  static Bookmark atEnd(Head head, long now) {
    return new Bookmark(
        NewLikes.Cursor.after(head.latest().point()), lineageOf(head), now, new Place(0, 0));
  }

  boolean belongsTo(Head head) {
    return lineage == lineageOf(head) && head.hasPassed(cursor.seen());
  }

  Bookmark startAgain(Head head) {
    Timeline.Point present = head.latest().point();
    return new Bookmark(
        new NewLikes.Cursor(NewLikes.Cursor.START.arrival(), present),
        lineageOf(head),
        reached,
        new Place(reached - OVERLAP_MILLIS, NewLikes.Cursor.after(present).arrival()));
  }

  List<Row.Liked> unsent(NewLikes.Page page) {
    return page.likes().stream()
        .filter(
            like ->
                like.place().arrival() >= skipped.arrival()
                    || like.place().since() >= skipped.since())
        .toList();
  }

  Bookmark after(NewLikes.Page page) {
    List<Row.Liked> sent = unsent(page);
    return new Bookmark(
        page.next(),
        lineage,
        sent.isEmpty() ? reached : sent.get(sent.size() - 1).place().since(),
        skipped);
  }

  private static long lineageOf(Head head) {
    return head.secret().key("lineage");
  }

  Encoder writeTo(Encoder out) {
    out.number(cursor.arrival()).fixed(cursor.seen().era()).number(cursor.seen().window());
    return out.fixed(lineage).number(reached).number(skipped.since()).number(skipped.arrival());
  }

  static Bookmark read(Decoder in) {
    return new Bookmark(
        new NewLikes.Cursor(in.number(), new Timeline.Point(in.fixed(), in.number())),
        in.fixed(),
        in.number(),
        new Place(in.number(), in.number()));
  }
}
