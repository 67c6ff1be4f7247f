package dev.tally.counter;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import dev.tally.counter.node.Node;
import dev.tally.journal.Journal;
import dev.tally.model.Problem;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A node's chores that concern the store as a whole: has it been replaced, and which marks are due?
 */
final class StoreWatch {
  private static final long STAMP_MILLIS = 1000;
  private static final long EXPIRY_MILLIS = 60_000;
  private static final Problem CHANGED =
      Problem.unavailable("the database was dropped or restored");

  private final Node node;
  private final Function<String, Journal> journals;
  private final Consumer<Problem> changed;
  private Future<Long> stamp = succeededFuture();
  private OptionalLong known = OptionalLong.empty();
  private long stampedAt;
  private Future<?> expiry = succeededFuture();
  private long expiredAt;

  StoreWatch(Node node, Function<String, Journal> journals, Consumer<Problem> changed) {
    this.node = node;
    this.journals = journals;
    this.changed = changed;
    stampedAt = node.loop().millis() - STAMP_MILLIS;
    expiredAt = node.clock().millis();
  }

  void watch() {
    if (stamp.isComplete() && node.loop().millis() - stampedAt >= STAMP_MILLIS) {
      stampedAt = node.loop().millis();
      stamp =
          node.store()
              .stamp()
              .onComplete(
                  this::compare,
                  failure -> {
                    if (Store.REPLACED.equals(failure)) {
                      changed.accept(Store.REPLACED);
                    }
                  });
    }
  }

  private void compare(long now) {
    if (known.orElse(now) != now) {
      changed.accept(CHANGED);
    }
    known = OptionalLong.of(now);
  }

  /** In every stored space, since one that is no longer declared has marks too. */
  void expireMarks() {
    long now = node.clock().millis();
    if (expiry.isComplete() && now - expiredAt >= EXPIRY_MILLIS) {
      expiredAt = now;
      expiry =
          node.store()
              .spaces()
              .compose(
                  spaces ->
                      Sequence.each(
                          spaces,
                          space ->
                              node.store()
                                  .head(space)
                                  .compose(
                                      found ->
                                          found
                                              .filter(head -> !head.isTombstone())
                                              .map(
                                                  head ->
                                                      journals
                                                          .apply(space)
                                                          .expire(head.roster().journal(), now))
                                              .orElse(succeededFuture()))))
              .onFailure(failure -> node.metrics().fault("expiry"));
    }
  }
}
