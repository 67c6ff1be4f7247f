package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.SpaceCounter;
import dev.tally.counter.live.UnflushedLikes;
import dev.tally.model.Place;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Who liked a content, and what a user liked: stored and unflushed likes as one list. */
public final class LikeLists {
  /**
   * @param next where the next page begins, if there is one
   */
  public record Page(List<Row.Liked> likes, @Nullable Place next, boolean stale) {}

  /** Grows the pages of a scan that keeps meeting unflushed unlikes. */
  private static final int MAX_SCAN = 4000;

  private final SpaceCounter counter;
  private final Indexes.Side side;
  private final String subject;
  private final String kind;

  public LikeLists(SpaceCounter counter, Indexes.Side side, String subject, String kind) {
    this.counter = counter;
    this.side = side;
    this.subject = subject;
    this.kind = kind;
  }

  /** A like keeps its place for as long as it lasts, so pages neither skip nor repeat. */
  public Future<Page> page(Place below, int limit) {
    return counter
        .catchUp()
        .compose(
            current -> {
              UnflushedLikes unflushed = counter.unflushed();
              // By place, since a like that is being flushed shows on both sides.
              NavigableMap<Place, Row.Liked> found = new TreeMap<>(Comparator.reverseOrder());
              unflushed
                  .likes(side, subject, kind, below, limit + 1)
                  .forEach(like -> found.put(like.place(), like));
              return counter
                  .stored()
                  .bounded(() -> scan(unflushed, below, limit + 1, limit + 1, found))
                  .map(
                      scanned -> {
                        List<Row.Liked> likes = found.values().stream().limit(limit).toList();
                        return new Page(
                            likes,
                            found.size() > limit ? likes.get(limit - 1).place() : null,
                            !current);
                      });
            });
  }

  private Future<Void> scan(
      UnflushedLikes unflushed, Place below, int wanted, int size, Map<Place, Row.Liked> found) {
    return counter
        .indexes()
        .likes(counter.space().storedName(), side, subject, kind, below, size)
        .compose(
            stored -> {
              List<Row.Liked> lasting =
                  stored.stream().filter(like -> !unflushed.overrides(like)).toList();
              lasting.forEach(like -> found.put(like.place(), like));
              return stored.size() < size || lasting.size() >= wanted
                  ? succeededFuture()
                  : scan(
                      unflushed,
                      stored.get(size - 1).place(),
                      wanted - lasting.size(),
                      Math.min(MAX_SCAN, 4 * size),
                      found);
            });
  }
}
