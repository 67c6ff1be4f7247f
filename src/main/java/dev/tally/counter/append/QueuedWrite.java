package dev.tally.counter.append;

import static java.util.Objects.requireNonNull;

import dev.tally.counter.live.Effect;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.Windows;
import dev.tally.model.Event;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Rows;
import dev.tally.store.Traits;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A write while it waits for the journal. It looks up the stored likes that it depends on. */
final class QueuedWrite {
  private final Space space;
  private final Write write;
  private final Promise<List<Effect>> promise;
  private final long deadline;
  private final boolean hasPairs;
  private final boolean hasEdits;
  private final int weight;
  private final long mostCarried;
  private @Nullable EventHashes hashes;
  private RowLoader.@Nullable Loaded priors;
  private boolean lookingUp;

  /**
   * @param promise gets the outcomes of the events, then of the edits, just as they are folded
   */
  QueuedWrite(Space space, Write write, int weight, Promise<List<Effect>> promise, long deadline) {
    this.weight = weight;
    mostCarried = write.mostCarried();
    this.space = space;
    this.write = write;
    this.promise = promise;
    this.deadline = deadline;
    boolean pairs = false;
    boolean edits = !write.edits().isEmpty();
    for (Event event : write.events()) {
      pairs = pairs || EventHashes.hasPair(space, event);
      edits = edits || event instanceof Event.Describe;
    }
    hasPairs = pairs;
    hasEdits = edits;
  }

  Write write() {
    return write;
  }

  Promise<List<Effect>> promise() {
    return promise;
  }

  int weight() {
    return weight;
  }

  long mostCarried() {
    return mostCarried;
  }

  long deadline() {
    return deadline;
  }

  boolean isOver() {
    return promise.future().isComplete();
  }

  /** Whether it means the same wherever it lands, as plain views do. */
  boolean isUnordered() {
    return !hasPairs && !hasEdits;
  }

  EventHashes hashes(Traits traits) {
    if (hashes == null || !hashes.areBy(traits)) {
      hashes = new EventHashes(space, traits, write.events());
    }
    return hashes;
  }

  /** Whether its lookup is done, and no flush has overtaken it. */
  boolean isReady(Windows windows) {
    return priors != null ? priors.retirements() == windows.retirements() : !hasPairs;
  }

  /** The stored state of one of its pairs. */
  Like prior(RowKey.Pair pair) {
    return requireNonNull(priors).rows().like(pair);
  }

  /** Starts the lookup that would make it ready, unless one is under way. */
  void lookUp(Traits traits, Windows windows, RowLoader loader, Runnable done) {
    if (lookingUp || isOver() || isReady(windows)) {
      return;
    }
    List<RowKey> keys = new ArrayList<>();
    for (EventHashes.Pairing pairing : hashes(traits).pairings()) {
      // While the store is away every like must be refused, not only some.
      if (pairing != null && (windows.mustLookUp(pairing.pair()) || !loader.isAnswering())) {
        keys.add(pairing.pair());
      }
    }
    long retirements = windows.retirements();
    if (keys.isEmpty()) {
      priors = new RowLoader.Loaded(Rows.NONE, retirements);
      return;
    }
    // A single like is answered with its content's count, so fetch that in the same call.
    Subject content = Subject.content(write.events().get(0).content());
    if (write.size() == 1 && loader.cached(content) == null) {
      keys.add(RowKey.Count.total(content));
    }
    lookingUp = true;
    loader
        .loadNow(keys)
        .onComplete(
            (loaded, failure) -> {
              lookingUp = false;
              if (failure != null) {
                promise.tryFail(failure);
              } else {
                priors = new RowLoader.Loaded(loaded.rows(), retirements);
              }
              done.run();
            });
  }
}
