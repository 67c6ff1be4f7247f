package dev.tally.counter;

import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Outcome;
import dev.tally.model.RowKey;
import io.vertx.core.Promise;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request's events and edits on their way to the journal. They land together or not at all. */
final class Write {
  final List<Event> events;
  final List<Edit> edits;

  /** An idempotency key for all of it, in place of the events' own. */
  final @Nullable String key;

  /** The outcomes of the events, then of the edits. It completes just as they are folded. */
  final Promise<List<Outcome>> promise = Promise.promise();

  long deadline;

  /** The pair of each event that needs a stored row, by the event's index; else null. */
  List<@Nullable Pairing> pairings = List.of();

  Loader.@Nullable Loaded priors;
  boolean lookingUp;

  /**
   * @param user as the row will name them
   */
  record Pairing(RowKey.Pair pair, String user) {}

  Write(List<Event> events, List<Edit> edits, @Nullable String key) {
    this.events = events;
    this.edits = edits;
    this.key = key;
  }

  int size() {
    return events.size() + edits.size();
  }

  boolean isOver() {
    return promise.future().isComplete();
  }
}
