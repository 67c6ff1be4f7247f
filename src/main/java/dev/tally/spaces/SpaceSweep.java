package dev.tally.spaces;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.tally.async.Sequence;
import dev.tally.counter.Counters;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes what deleted spaces have left. Each node does it when it learns of a deletion and when it
 * starts, since a flush that was under way may write its rows after another node's sweep.
 */
final class SpaceSweep {
  private static final Logger log = LoggerFactory.getLogger(SpaceSweep.class);

  private final Counters counters;

  /** Each with a future that completes once this node's counter has stopped writing. */
  private final Map<Space.Id, Future<?>> due = new LinkedHashMap<>();

  private final Set<Space.Id> swept = new HashSet<>();
  private Future<Void> running = succeededFuture();

  SpaceSweep(Counters counters) {
    this.counters = counters;
  }

  /** Takes all that are deleted. One that was swept may come back with a store that is put back. */
  void track(Set<Space.Id> deleted, boolean sameStore) {
    swept.retainAll(sameStore ? deleted : Set.of());
    due.keySet().retainAll(deleted);
    Sets.difference(deleted, swept).forEach(id -> due.computeIfAbsent(id, counters::close));
  }

  List<Space.Id> dueUnder(String name) {
    return due.keySet().stream().filter(id -> id.name().equals(name)).toList();
  }

  /** Completes once nothing is due. After a failure the next call goes on. */
  Future<Void> run() {
    if (running.isComplete()) {
      boolean failedBefore = running.failed();
      running =
          Sequence.repeat(
                  () ->
                      due.isEmpty()
                          ? succeededFuture(false)
                          : sweep(due.keySet().iterator().next()).map(true))
              .onFailure(
                  failure -> {
                    if (!failedBefore) {
                      log.warn(
                          "The rows of a deleted space could not be swept yet. Cause: {}",
                          failure.getMessage());
                    }
                  });
    }
    return running;
  }

  private Future<?> sweep(Space.Id id) {
    return requireNonNull(due.get(id))
        .compose(closed -> counters.dropJournal(id))
        .compose(dropped -> dropSome(id))
        .compose(found -> found ? dropAll(id) : succeededFuture())
        .onSuccess(
            done -> {
              due.remove(id);
              swept.add(id);
            });
  }

  private Future<?> dropAll(Space.Id id) {
    return Sequence.repeat(() -> dropSome(id))
        .compose(dropped -> counters.store().scrub())
        .onSuccess(
            scrubbed ->
                log.info(
                    "Space {}: the rows that it had when it was deleted are swept", id.name()));
  }

  /** The store may be put back at any time, so each step looks for the tombstone first. */
  private Future<Boolean> dropSome(Space.Id id) {
    return counters
        .store()
        .tombstone(id.stored())
        .compose(
            head ->
                head.isPresent() ? counters.store().dropSome(id.stored()) : succeededFuture(false));
  }
}
