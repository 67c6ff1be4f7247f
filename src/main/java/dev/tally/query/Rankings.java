package dev.tally.query;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tally.async.Sequence;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Measure;
import dev.tally.model.Problem;
import dev.tally.store.Indexes;
import dev.tally.store.Indexes.Rank;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Rankings. One of all time or of one day is read straight from an index. The others are sums,
 * which are cached and run two at a time so that they leave the store to the writes.
 */
public final class Rankings {
  public static final int PLACES = 1000;

  private static final long MIN_CACHE_MILLIS = 60_000;
  private static final int MAX_RUNNING = 2;
  private static final int MAX_WAITING = 32;
  private static final int IDS_PER_SUM = 500;

  /**
   * @param prefix empty for every id
   */
  public record Query(Measure measure, Indexes.Span span, @Nullable String tag, String prefix) {}

  private record Key(String space, Query query) {}

  private static final class Sum {
    final Promise<List<Rank>> ranks = Promise.promise();
    final long generation;
    final long flushedUpTo;
    final long askedAt;
    long keepMillis = MIN_CACHE_MILLIS;

    Sum(SpaceCounter counter) {
      generation = counter.generation();
      flushedUpTo = counter.flushedUpTo();
      askedAt = counter.now();
    }

    boolean serves(SpaceCounter counter) {
      boolean young = !ranks.future().isComplete() || counter.now() - askedAt < keepMillis;
      return !ranks.future().failed()
          && generation == counter.generation()
          && (young || flushedUpTo == counter.flushedUpTo());
    }
  }

  private final Cache<Key, Sum> sums =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();
  private final Deque<Runnable> ofOwners = new ArrayDeque<>();

  /** Strangers have a queue of their own, which they can fill without shutting the owner out. */
  private final Deque<Runnable> ofStrangers = new ArrayDeque<>();

  private int running;

  /** At least the first {@code places}, if there are that many. */
  public Future<List<Rank>> top(SpaceCounter counter, Query query, int places, boolean stranger) {
    Deque<Runnable> waiting = stranger ? ofStrangers : ofOwners;
    if (query.span().from().equals(query.span().to())
        && query.tag() == null
        && query.prefix().isEmpty()) {
      return indexed(counter, query, places);
    }
    return counter
        .catchUp()
        .compose(
            current -> {
              Key key = new Key(counter.space().name(), query);
              Sum cached = sums.getIfPresent(key);
              if (cached != null && cached.serves(counter)) {
                return cached.ranks.future();
              } else if (waiting.size() >= MAX_WAITING) {
                return failedFuture(
                    Problem.unavailable(
                        MAX_WAITING + " rankings are waiting to be computed already"));
              }
              Sum sum = new Sum(counter);
              sums.put(key, sum);
              waiting.add(() -> compute(counter, query, sum));
              runNext();
              return sum.ranks.future();
            });
  }

  private static Future<List<Rank>> indexed(SpaceCounter counter, Query query, int places) {
    return counter.bounded(
        () ->
            counter
                .indexes()
                .top(counter.space().name(), query.measure(), query.span().from(), places));
  }

  private void runNext() {
    Deque<Runnable> waiting = ofOwners.isEmpty() ? ofStrangers : ofOwners;
    if (running < MAX_RUNNING && !waiting.isEmpty()) {
      running++;
      waiting.remove().run();
    }
  }

  private void compute(SpaceCounter counter, Query query, Sum sum) {
    long began = counter.now();
    // A sum may rightly take long, so a quick read first tells whether the store is there at all.
    indexed(counter, query, 1)
        .compose(
            there ->
                query.tag() != null
                    ? sumTagged(counter, query, query.tag())
                    : sum(counter, query, new Indexes.Prefix(query.prefix())))
        .onComplete(
            (ranks, failure) -> {
              sum.keepMillis = Math.max(MIN_CACHE_MILLIS, 10 * (counter.now() - began));
              running--;
              sum.ranks.complete(
                  ranks, failure == null || failure instanceof Problem ? failure : tooSlow());
              runNext();
            });
  }

  private static Problem tooSlow() {
    return Problem.unavailable(
        "the store is away, or the ranking took over "
            + Indexes.MAX_SUM_SECONDS
            + " seconds; ask for fewer days");
  }

  private static Future<List<Rank>> sum(
      SpaceCounter counter, Query query, Indexes.Selection selection) {
    return counter
        .logged(
            counter
                .indexes()
                .sum(counter.space().name(), query.measure(), query.span(), selection, PLACES))
        .recover(failure -> failedFuture(tooSlow()));
  }

  private static Future<List<Rank>> sumTagged(SpaceCounter counter, Query query, String tag) {
    long deadline = counter.now() + Indexes.MAX_SUM_SECONDS * 1000L;
    TreeSet<Rank> best = new TreeSet<>(Rank.ORDER);
    AtomicReference<String> after = new AtomicReference<>("");
    return Sequence.repeat(
            () ->
                counter
                    .indexes()
                    .tagged(counter.space().name(), tag, requireNonNull(after.get()), IDS_PER_SUM)
                    .compose(
                        ids -> {
                          if (ids.isEmpty() || counter.now() > deadline) {
                            return ids.isEmpty() ? succeededFuture(false) : failedFuture(tooSlow());
                          }
                          after.set(ids.get(ids.size() - 1));
                          List<String> selected =
                              ids.stream().filter(id -> id.startsWith(query.prefix())).toList();
                          Future<List<Rank>> ranks =
                              selected.isEmpty()
                                  ? succeededFuture(List.of())
                                  : sum(counter, query, new Indexes.Among(selected));
                          return ranks
                              .onSuccess(some -> keepBest(best, some))
                              .map(ids.size() == IDS_PER_SUM);
                        }))
        .map(done -> List.copyOf(best));
  }

  private static void keepBest(NavigableSet<Rank> best, List<Rank> more) {
    best.addAll(more);
    while (best.size() > PLACES) {
      best.pollLast();
    }
  }
}
