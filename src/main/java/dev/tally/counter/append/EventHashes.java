package dev.tally.counter.append;

import dev.tally.model.Cooldown;
import dev.tally.model.Event;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.store.Traits;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a space's secret makes of some events: the fields of their marks, and their pairs. */
final class EventHashes {
  /**
   * @param user as the row will name them
   */
  record Pairing(RowKey.Pair pair, String content, String user) {}

  private final Traits traits;

  /** Two for each event, if any has a viewer. */
  private long[] fields = {};

  /** One for each event, if any needs a stored row. */
  private @Nullable Pairing[] pairings = {};

  EventHashes(Space space, Traits traits, List<Event> events) {
    this.traits = traits;
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      if (event instanceof Event.View view && view.viewer() != null) {
        fields = fields.length == 0 ? new long[2 * events.size()] : fields;
        fields[2 * i] = view.viewer().hash(traits.secret());
        fields[2 * i + 1] = traits.secret().view(fields[2 * i], view.content());
      }
      if (hasPair(space, event)) {
        pairings = pairings.length == 0 ? new Pairing[events.size()] : pairings;
        pairings[i] =
            event instanceof Event.OfLiker like
                ? pairing(event, like.user(), like.kind())
                : pairing(event, alias(fields[2 * i]), Like.VIEWED);
      }
    }
  }

  /** Whether its outcome depends on a stored row. */
  static boolean hasPair(Space space, Event event) {
    return event instanceof Event.View view
        ? view.viewer() != null && space.cooldown() instanceof Cooldown.Once
        : event instanceof Event.OfLiker;
  }

  private Pairing pairing(Event event, String user, String kind) {
    return new Pairing(traits.pair(event.content(), user, kind), event.content(), user);
  }

  /** The control character keeps the hash apart from every user's id. */
  private static String alias(long viewer) {
    return '\1' + Long.toUnsignedString(viewer, Character.MAX_RADIX);
  }

  @SuppressWarnings("ReferenceEquality") // They are replaced only by a recovery.
  boolean areBy(Traits current) {
    return traits == current;
  }

  long viewer(int event) {
    return fields[2 * event];
  }

  long viewerAndContent(int event) {
    return fields[2 * event + 1];
  }

  @Nullable Pairing pairing(int event) {
    return pairings.length == 0 ? null : pairings[event];
  }

  /** By event; null for one that has none. */
  List<@Nullable Pairing> pairings() {
    return Arrays.asList(pairings);
  }
}
