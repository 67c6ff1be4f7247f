package dev.tally.counter.append;

import com.google.common.math.LongMath;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request's events and edits. They land together or not at all.
 *
 * @param key an idempotency key for all of it, in place of the events' own
 */
public record Write(List<Event> events, List<Edit> edits, @Nullable String key) {
  public static Write of(List<Event> events) {
    return new Write(events, List.of(), null);
  }

  public static Write of(Edit edit) {
    return new Write(List.of(), List.of(edit), null);
  }

  public int size() {
    return events.size() + edits.size();
  }

  public boolean hasJob() {
    return !edits.isEmpty() && edits.stream().anyMatch(Job.class::isInstance);
  }

  public boolean needsFlush() {
    return !edits.isEmpty() && edits.stream().anyMatch(Edit::needsFlush);
  }

  /** The most that its baselines can add. */
  long mostCarried() {
    return edits.isEmpty()
        ? 0
        : edits.stream().mapToLong(Edit::mostCarried).reduce(0, LongMath::saturatedAdd);
  }
}
