package dev.tally.query;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.SpaceCounter;
import dev.tally.counter.append.JournalSession;
import dev.tally.model.Measure;
import dev.tally.model.Place;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every like of one user in a space, kind after kind, declared or not. */
public final class UserLikes {
  /** Where a page begins: in the first kind that is not before this one. */
  public record Position(String kind, Place below) {
    public static final Position START = new Position("", Place.TOP);
  }

  /**
   * @param next null at the end; a page before it may be short or empty
   */
  public record Page(List<Row.Liked> likes, @Nullable Position next) {}

  private UserLikes() {}

  public static Future<Page> page(SpaceCounter counter, String user, Position from, int limit) {
    return counter
        .read(List.of(Subject.SPACE), null)
        .compose(
            reading -> {
              List<String> kinds =
                  reading.contents().get(0).counts().measures().keySet().stream()
                      .filter(measure -> measure.type() == Measure.Type.KIND)
                      .map(Measure::name)
                      .filter(kind -> kind.compareTo(from.kind()) >= 0)
                      .sorted()
                      .toList();
              if (reading.stale() || kinds.isEmpty()) {
                return reading.stale()
                    ? failedFuture(JournalSession.AWAY)
                    : succeededFuture(new Page(List.of(), null));
              }
              String kind = kinds.get(0);
              Position nextKind = kinds.size() > 1 ? new Position(kinds.get(1), Place.TOP) : null;
              return new LikeLists(counter, Indexes.Side.USER, user, kind)
                  .page(kind.equals(from.kind()) ? from.below() : Place.TOP, limit)
                  .compose(
                      page ->
                          page.stale()
                              ? failedFuture(JournalSession.AWAY)
                              : succeededFuture(
                                  new Page(
                                      page.likes(),
                                      page.next() != null
                                          ? new Position(kind, page.next())
                                          : nextKind)));
            });
  }
}
