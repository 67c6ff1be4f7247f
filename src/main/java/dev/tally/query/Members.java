package dev.tally.query;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.async.Sequence;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Problem;
import dev.tally.store.Indexes;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Goes through all the contents of a tag or a prefix, a page at a time. */
final class Members {
  static final Problem TOO_SLOW =
      Problem.unavailable(
          "the store is away, or the sum took over "
              + Indexes.MAX_SUM_SECONDS
              + " seconds; ask for fewer days");

  private static final int PAGE = 500;

  private Members() {}

  /**
   * @param pages gives up to so many ids after one
   */
  static Future<Void> each(
      SpaceCounter counter,
      BiFunction<String, Integer, Future<List<String>>> pages,
      Function<List<String>, Future<?>> use) {
    long deadline = counter.now() + Indexes.MAX_SUM_SECONDS * 1000L;
    AtomicReference<String> after = new AtomicReference<>("");
    return Sequence.repeat(
        () ->
            pages
                .apply(requireNonNull(after.get()), PAGE)
                .compose(
                    ids -> {
                      if (ids.isEmpty() || counter.now() > deadline) {
                        return ids.isEmpty() ? succeededFuture(false) : failedFuture(TOO_SLOW);
                      }
                      after.set(ids.get(ids.size() - 1));
                      return use.apply(ids).map(ids.size() == PAGE);
                    }));
  }
}
