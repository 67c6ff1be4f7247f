package dev.tally.spaces;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.async.Sequence;
import dev.tally.counter.Counters;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes what deleted spaces have left. Each node does it when it learns of a deletion and when it
 * starts, since a flush that was under way may write its rows after another node's sweep.
 */
final class SpaceSweep {
  private static final Logger log = LoggerFactory.getLogger(SpaceSweep.class);

  private final Counters counters;

  /** With when this node's counter has ceased to write. */
  private final Map<Space.Id, Future<?>> due = new LinkedHashMap<>();

  private Future<Void> running = succeededFuture();

  SpaceSweep(Counters counters) {
    this.counters = counters;
  }

  void add(Space.Id id) {
    due.computeIfAbsent(id, counters::close);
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
    Supplier<Future<Boolean>> dropSome = () -> counters.store().dropSome(id.stored());
    return requireNonNull(due.get(id))
        .compose(closed -> counters.bury(id))
        .compose(buried -> dropSome.get())
        .compose(
            found ->
                !found
                    ? succeededFuture()
                    : Sequence.repeat(dropSome)
                        .compose(dropped -> counters.store().scrub())
                        .onSuccess(
                            scrubbed ->
                                log.info(
                                    "Space {}: the rows that it had when it was deleted are swept",
                                    id.name())))
        .onSuccess(swept -> due.remove(id));
  }
}
