package dev.tally.simulation;

import dev.tally.journal.Outline;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Job;
import java.util.List;

/** One write of a client, and what became of it. */
final class Request {
  final List<Event> events;
  final List<Edit> edits;
  final String key;
  final List<Object> items;

  /** Null unless the journal took it. */
  History.Landed landed;

  boolean answered;

  boolean acknowledged;

  /** Whether a flush has taken it, from its first landing or a later one. */
  boolean stored;

  Request(List<Event> events, List<Edit> edits, String key) {
    this.events = events;
    this.edits = edits;
    this.key = key;
    items = Outline.items(events, edits);
  }

  boolean beginsWith(Object item) {
    return items.get(0).equals(item);
  }

  /** Whether it is answered only after a flush. */
  boolean corrects() {
    return edits.stream().anyMatch(e -> e instanceof Job || e instanceof Edit.Baseline);
  }

  @Override
  public String toString() {
    return events + " " + edits + (key == null ? "" : " key " + key);
  }
}
