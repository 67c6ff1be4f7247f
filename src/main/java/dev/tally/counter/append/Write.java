package dev.tally.counter.append;

import com.google.common.math.LongMath;
import dev.tally.counter.live.RowLoader;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Outcome;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import io.vertx.core.Promise;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request's events and edits on their way to the journal. They land together or not at all. */
public final class Write {
  final List<Event> events;
  final List<Edit> edits;

  /** An idempotency key for all of it, in place of the events' own. */
  final @Nullable String key;

  /** The outcomes of the events, then of the edits. It completes just as they are folded. */
  final Promise<List<Outcome>> promise = Promise.promise();

  long deadline;

  /** The pair of each event that needs a stored row, by the event's index; else null. */
  List<@Nullable Pairing> pairings = List.of();

  RowLoader.@Nullable Loaded priors;
  boolean lookingUp;

  private long[] fields = {};
  private @Nullable Secret hashedWith;

  /**
   * @param user as the row will name them
   */
  record Pairing(RowKey.Pair pair, String user) {}

  public Write(List<Event> events, List<Edit> edits, @Nullable String key) {
    this.events = events;
    this.edits = edits;
    this.key = key;
  }

  /** Hashes the views' viewers, unless that was done with this secret. */
  void hash(Secret secret) {
    if (secret.equals(hashedWith)) {
      return;
    }
    hashedWith = secret;
    for (int i = 0; i < events.size(); i++) {
      if (events.get(i) instanceof Event.View view && view.viewer() != null) {
        fields = fields.length == 0 ? new long[2 * events.size()] : fields;
        fields[2 * i] = secret.viewer(view.viewer());
        fields[2 * i + 1] = secret.view(fields[2 * i], view.content());
      }
    }
  }

  /** The field of the mark (viewer), for a view by its index. */
  long viewerField(int event) {
    return fields[2 * event];
  }

  /** The field of its mark (viewer, content). */
  long viewField(int event) {
    return fields[2 * event + 1];
  }

  /** The most that its baselines can add. */
  long mostCarried() {
    long sum = 0;
    for (Edit edit : edits) {
      sum =
          LongMath.saturatedAdd(
              sum, edit instanceof Edit.Baseline baseline ? baseline.mostCarried() : 0);
    }
    return sum;
  }

  public int size() {
    return events.size() + edits.size();
  }

  boolean isOver() {
    return promise.future().isComplete();
  }
}
