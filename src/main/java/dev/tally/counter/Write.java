package dev.tally.counter;

import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Outcome;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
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

  private long[] fields = {};
  private @Nullable Secret fieldsSecret;

  /**
   * @param user as the row will name them
   */
  record Pairing(RowKey.Pair pair, String user) {}

  Write(List<Event> events, List<Edit> edits, @Nullable String key) {
    this.events = events;
    this.edits = edits;
    this.key = key;
  }

  /**
   * For each event, by twice its index, the fields of its marks: (viewer, content) and (viewer).
   */
  long[] fields(Secret secret) {
    if (!secret.equals(fieldsSecret)) {
      fieldsSecret = secret;
      fields = new long[2 * events.size()];
      for (int i = 0; i < events.size(); i++) {
        if (events.get(i) instanceof Event.View view && view.viewer() != null) {
          fields[2 * i + 1] = secret.viewer(view.viewer());
          fields[2 * i] = secret.view(fields[2 * i + 1], view.content());
        }
      }
    }
    return fields;
  }

  int size() {
    return events.size() + edits.size();
  }

  boolean isOver() {
    return promise.future().isComplete();
  }
}
