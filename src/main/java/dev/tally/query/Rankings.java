package dev.tally.query;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.SpaceCounter;
import dev.tally.counter.node.Limits;
import dev.tally.model.Counts;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rankings, and the other sums over many contents. All spaces share its cache and its turns. */
public final class Rankings {
  public static final int PLACES = 1000;

  /** The first places cost least, so an answer has only as many as one of these. */
  private static final List<Integer> DEPTHS = List.of(50, 200, PLACES);

  /**
   * @param prefix empty for every id
   */
  public record Query(Basis basis, @Nullable String tag, String prefix) {
    boolean isFiltered() {
      return tag != null || !prefix.isEmpty();
    }

    boolean shows(Row.Count total) {
      return !total.description().hidden()
          && (tag == null || total.description().tags().contains(tag));
    }
  }

  /**
   * @param title empty for none
   */
  public record Placed(String id, long value, String title) {}

  private record Asked(Query query, int depth) {}

  private record TagSpan(String tag, int from, int to) {}

  private final SumCache<Asked, List<Placed>> rankings;
  private final SumCache<TagSpan, List<Counts>> tagDays;
  private final Turns quick = new Turns(4);
  private final Turns thorough = new Turns(2);

  public Rankings(Limits limits) {
    rankings =
        new SumCache<>(
            limits.pageBytes(),
            all ->
                all.stream()
                    .mapToInt(each -> 120 + 2 * (each.id().length() + each.title().length()))
                    .sum());
    tagDays =
        new SumCache<>(
            limits.pageBytes() / 4,
            days -> days.stream().mapToInt(day -> 50 + 200 * day.others().size()).sum());
  }

  /** The first {@code places}, if there are that many. */
  public Future<List<Placed>> top(SpaceCounter counter, Query query, int places, boolean stranger) {
    if (query.isFiltered() || query.basis().sources().size() > 1) {
      return counter.catchUp().compose(current -> cached(counter, query, places, stranger));
    }
    RankingSearch search = new RankingSearch(counter, query, places);
    return search
        .quickly()
        .compose(
            whole ->
                whole
                    ? succeededFuture(search.result())
                    : cached(counter, query, places, stranger));
  }

  private Future<List<Placed>> cached(
      SpaceCounter counter, Query query, int places, boolean stranger) {
    int depth = DEPTHS.stream().filter(each -> each >= places).findFirst().orElseThrow();
    return rankings
        .get(
            counter,
            new Asked(query, depth),
            () -> compute(new RankingSearch(counter, query, depth), stranger))
        .compose(
            sum ->
                sum.flushedUpTo() == counter.flushedUpTo()
                    ? succeededFuture(sum.answer())
                    : describedAfresh(counter, query, sum.answer()))
        .map(placed -> placed.subList(0, Math.min(places, placed.size())));
  }

  private Future<List<Placed>> compute(RankingSearch search, boolean stranger) {
    return quick
        .run(stranger, search::quickly)
        .compose(
            whole ->
                whole ? Future.<Void>succeededFuture() : thorough.run(stranger, search::thoroughly))
        .map(done -> search.result());
  }

  /** Numbers may trail, but a content that was hidden or deleted since must not be listed. */
  private static Future<List<Placed>> describedAfresh(
      SpaceCounter counter, Query query, List<Placed> earlier) {
    return counter
        .stored()
        .totals(earlier.stream().map(placed -> query.basis().subject(placed.id())).toList())
        .map(
            found -> {
              Rows totals = new Rows(found);
              List<Placed> shown = new ArrayList<>();
              for (Placed placed : earlier) {
                Row.Count total = totals.total(query.basis().subject(placed.id()));
                if (query.shows(total) && !total.isEmpty()) {
                  shown.add(new Placed(placed.id(), placed.value(), total.description().title()));
                }
              }
              return shown;
            });
  }

  /** Call it about every second, so that the first caller after a pause gets no old answer. */
  public void keepUp(long now) {
    rankings.keepUp(now);
    tagDays.keepUp(now);
  }

  /** For each epoch day, both ends included, the sum of the contents that have the tag now. */
  public Future<List<Counts>> days(SpaceCounter counter, String tag, int from, int to) {
    return counter
        .catchUp()
        .compose(
            current ->
                tagDays.get(
                    counter,
                    new TagSpan(tag, from, to),
                    () -> thorough.run(false, () -> new TagDays(counter, from, to).sum(tag))))
        .map(SumCache.Sum::answer);
  }
}
