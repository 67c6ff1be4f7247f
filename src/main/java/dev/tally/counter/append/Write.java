package dev.tally.counter.append;

import com.google.common.math.LongMath;
import dev.tally.counter.node.Limits;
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

  /** Whether it moves likes between users. Such a write has no other events. */
  boolean isMove() {
    return !events.isEmpty() && events.get(0) instanceof Event.Move;
  }

  /** Its size, with long texts counted as further events. */
  public int weight() {
    int weight = size();
    for (Event event : events) {
      weight += Limits.rowsOfText(event.textLength());
    }
    for (Edit edit : edits) {
      weight += Limits.rowsOfText(edit.textLength());
    }
    return weight;
  }

  public boolean hasJob() {
    return !edits.isEmpty() && edits.stream().anyMatch(Job.class::isInstance);
  }

  public boolean needsFlush() {
    return !edits.isEmpty() && edits.stream().anyMatch(Edit::needsFlush);
  }

  /**
   * Other nodes must hold likes for a job, know of a baseline's room, and not move a like twice.
   */
  boolean isFence() {
    return needsFlush() || isMove();
  }

  /** The most that its baselines and counters can add. */
  long mostCarried() {
    long most = 0;
    for (Event event : events) {
      most += event instanceof Event.Add add ? Math.abs(add.by()) : 0;
    }
    for (Edit edit : edits) {
      most = LongMath.saturatedAdd(most, edit.mostCarried());
    }
    return most;
  }
}
