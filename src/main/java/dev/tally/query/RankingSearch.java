package dev.tally.query;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.tally.async.Sequence;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.store.Indexes;
import dev.tally.store.Indexes.Rank;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Works out one ranking. The top of a sum needs only the heads of its parts' indexes: nothing below
 * them all can beat the sum of their last numbers (Fagin's threshold algorithm). Where the numbers
 * are too flat for that, or a filter too narrow, it goes through every candidate.
 */
final class RankingSearch {
  /** A filter with no more members than this is quicker to read whole. */
  private static final int FEW_MEMBERS = 1000;

  private static final int IDS_PER_READ = 250;
  private static final int GROWTH = 4;

  /** The rows that it may read before the heads are given up. */
  private static final int MAX_ROWS = 120_000;

  private static final int MAX_SOURCES = 100;

  private final SpaceCounter counter;
  private final Rankings.Query query;
  private final Basis basis;
  private final List<Basis.Source> sources;
  private final int places;
  private final String shelf;
  private final NavigableMap<Rank, String> titles = new TreeMap<>(Rank.ORDER);
  private final Set<String> valued = new HashSet<>();
  private int rowsRead;

  RankingSearch(SpaceCounter counter, Rankings.Query query, int places) {
    this.counter = counter;
    this.query = query;
    this.places = places;
    basis = query.basis();
    sources = basis.sources();
    shelf = basis.subject("").shelf(counter.space().storedName());
  }

  List<Rankings.Placed> result() {
    return titles.entrySet().stream()
        .map(
            each -> new Rankings.Placed(each.getKey().id(), each.getKey().count(), each.getValue()))
        .toList();
  }

  /** Its cost has a limit. Gives whether the result is whole. */
  Future<Boolean> quickly() {
    if (sources.size() > MAX_SOURCES) {
      return succeededFuture(false);
    } else if (!query.isFiltered()) {
      return fromHeads(sources.size() == 1 ? places : 2 * places);
    }
    return members("", FEW_MEMBERS + 1)
        .compose(
            ids ->
                ids.size() > FEW_MEMBERS
                    ? fromHeads(GROWTH * 2 * places)
                    : valueAll(ids).map(true));
  }

  private Future<Boolean> fromHeads(int depth) {
    rowsRead += depth * sources.size();
    if (rowsRead > MAX_ROWS) {
      return succeededFuture(false);
    }
    List<Future<List<Rank>>> heads =
        sources.stream()
            .map(source -> head(source.measure(), source.period(), basis.least(), depth))
            .toList();
    Future<List<Rank>> exceptions =
        basis
            .exceptions()
            .map(some -> head(some.measure(), Period.ALL_TIME, some.least(), depth))
            .orElse(succeededFuture(List.of()));
    return Future.all(heads)
        .compose(read -> exceptions)
        .compose(
            unbounded -> {
              Bounds bounds =
                  new Bounds(heads.stream().map(Future::result).toList(), depth, unbounded);
              return valueWhileTheyCanPlace(
                      bounds.candidates(
                          id -> id.startsWith(query.prefix()) && !valued.contains(id)))
                  .compose(
                      done ->
                          rowsRead > MAX_ROWS || bounds.ofTheRest().filter(this::canPlace).isEmpty()
                              ? succeededFuture(rowsRead <= MAX_ROWS)
                              : fromHeads(GROWTH * depth));
            });
  }

  private Future<List<Rank>> head(Measure measure, Period period, long least, int depth) {
    return counter
        .stored()
        .bounded(() -> counter.indexes().top(shelf, measure, period, depth))
        .map(ranks -> ranks.stream().filter(rank -> rank.count() >= least).toList());
  }

  private Future<Void> valueWhileTheyCanPlace(List<Rank> candidates) {
    Iterator<List<Rank>> pages =
        Lists.partition(
                candidates, query.tag() == null ? Math.min(IDS_PER_READ, places) : FEW_MEMBERS)
            .iterator();
    return Sequence.repeat(
        () -> {
          List<String> ids =
              pages.hasNext() && rowsRead <= MAX_ROWS
                  ? pages.next().stream().filter(this::canPlace).map(Rank::id).toList()
                  : List.of();
          valued.addAll(ids);
          return ids.isEmpty() ? succeededFuture(false) : value(ids).map(true);
        });
  }

  private boolean canPlace(Rank atMost) {
    return titles.size() < places || Rank.ORDER.compare(atMost, titles.lastKey()) < 0;
  }

  /** However long it takes, up to the limit on a sum. */
  Future<Void> thoroughly() {
    titles.clear();
    return query.tag() == null && basis.summed().isPresent()
        ? summed(basis.summed().get(), Math.max(2 * places, Rankings.PLACES))
        : Members.each(counter, this::members, this::valueAll);
  }

  /** Hidden contents are among the store's sums, so it may need more than it shows. */
  private Future<Void> summed(Measure measure, int limit) {
    titles.clear();
    return counter
        .stored()
        .logged(
            counter
                .indexes()
                .sum(shelf, measure, basis.span(), new Indexes.Prefix(query.prefix()), limit))
        .recover(failure -> failedFuture(Members.TOO_SLOW))
        .compose(
            sums ->
                Sequence.each(Lists.partition(sums, IDS_PER_READ), this::place)
                    .compose(
                        done ->
                            titles.size() < places && sums.size() >= limit
                                ? summed(measure, GROWTH * sums.size())
                                : succeededFuture()));
  }

  private Future<?> place(List<Rank> sums) {
    return !canPlace(sums.get(0))
        ? succeededFuture()
        : shown(Lists.transform(sums, Rank::id))
            .onSuccess(
                totals -> {
                  Map<String, Rank> byId = Maps.uniqueIndex(sums, Rank::id);
                  totals.forEach(
                      total -> offer(total, requireNonNull(byId.get(total.key().id())).count()));
                });
  }

  private Future<List<String>> members(String after, int limit) {
    String tag = query.tag();
    return counter
        .stored()
        .bounded(
            () ->
                tag != null
                    ? counter.indexes().tagged(shelf, tag, after, limit)
                    : counter
                        .indexes()
                        .prefixed(shelf, new Indexes.Prefix(query.prefix()), after, limit));
  }

  private Future<Void> valueAll(List<String> ids) {
    return Sequence.each(
        Lists.partition(
            ids.stream().filter(id -> id.startsWith(query.prefix())).toList(), IDS_PER_READ),
        this::value);
  }

  /** The totals are read before the days, so that no day slips from one to the other unseen. */
  private Future<?> value(List<String> ids) {
    rowsRead += ids.size();
    return shown(ids)
        .compose(
            totals ->
                counter
                    .stored()
                    .withDays(
                        totals,
                        basis.span(),
                        (some, rows) -> {
                          rowsRead += rows.size() - some.size();
                          some.forEach(total -> offer(total, basis.valueOf(total, rows)));
                        }));
  }

  /** The totals of those that this ranking may list. */
  private Future<List<Row.Count>> shown(List<String> ids) {
    return counter
        .stored()
        .totals(ids.stream().map(basis::subject).toList())
        .map(totals -> totals.stream().filter(query::shows).toList());
  }

  private void offer(Row.Count total, long value) {
    if (value >= basis.least()) {
      titles.put(new Rank(total.key().id(), value), total.description().title());
      if (titles.size() > places) {
        titles.pollLastEntry();
      }
    }
  }
}
