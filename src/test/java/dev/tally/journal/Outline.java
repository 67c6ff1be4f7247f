package dev.tally.journal;

import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Like;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Just enough of an entry to tell which writes it carries.
 *
 * @param endedWindow the window that it seals or retires, or 0
 * @param time when its batch was made
 * @param items in the terms of {@link #items(List, List)}; none unless it is a batch
 */
public record Outline(boolean isSeal, long endedWindow, long time, List<Object> items) {
  public static Outline of(byte[] body) {
    Entry entry = Entry.decode(body);
    if (entry instanceof Entry.Batch batch) {
      return new Outline(
          false, 0, batch.time(), batch.items().stream().map(Outline::item).toList());
    } else if (entry instanceof Entry.Seal seal) {
      return new Outline(true, seal.window(), 0, List.of());
    }
    long upTo = entry instanceof Entry.Flushed flushed ? flushed.flush().upTo() : 0;
    return new Outline(false, upTo, 0, List.of());
  }

  /** The ranks of a batch's likes and unlikes, in order. */
  public static Iterator<Long> ranks(Entry.Batch batch) {
    return batch.items().stream()
        .flatMap(
            item ->
                item instanceof BatchItem.Wish wish && !wish.kind().equals(Like.VIEWED)
                    ? Stream.of(wish.rank())
                    : Stream.empty())
        .iterator();
  }

  /** The halves of a batch's moves, in order. */
  public static Iterator<BatchItem.Wish> moves(Entry.Batch batch) {
    return batch.items().stream()
        .filter(Outline::isMove)
        .map(BatchItem.Wish.class::cast)
        .iterator();
  }

  private static boolean isMove(BatchItem item) {
    return item instanceof BatchItem.Wish wish
        && (wish.moved() != null || wish.rank() == Like.NEVER);
  }

  /** The items that a write should become. */
  public static List<Object> items(List<Event> events, List<Edit> edits) {
    Stream<Object> counted =
        events.stream()
            .filter(event -> !(event instanceof Event.Crawl))
            .map(
                event ->
                    event instanceof Event.Wish wish
                        ? List.of(wish.content(), wish.user(), wish.kind(), wish.liked())
                        : event instanceof Event.Add add
                            ? List.of(add.content(), add.by())
                            : event instanceof Event.Move move
                                ? List.of(move.content(), move.user())
                                : event.content());
    return Stream.concat(counted, edits.stream()).toList();
  }

  private static Object item(BatchItem item) {
    if (item instanceof BatchItem.Judged view) {
      return view.content();
    } else if (item instanceof BatchItem.Add add) {
      return List.of(add.content(), add.by());
    } else if (item instanceof BatchItem.Wish wish && isMove(wish)) {
      return List.of(wish.content(), wish.user());
    } else if (item instanceof BatchItem.Wish wish) {
      return wish.kind().equals(Like.VIEWED)
          ? wish.content()
          : List.of(wish.content(), wish.user(), wish.kind(), wish.liked());
    }
    return item instanceof BatchItem.View view ? view.content() : ((BatchItem.Edited) item).edit();
  }
}
