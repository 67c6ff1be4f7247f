package dev.tally.simulation;

import dev.tally.model.Cooldown;
import dev.tally.model.Event;
import dev.tally.model.Space;
import dev.tally.model.Viewer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The part of the model that a journal may lose: keys, cooldowns and each day's viewers. */
final class Memory {
  /** What is known of a view on its arrival. */
  record Sight(boolean cooledDown, boolean newToContent, boolean newToSpace) {}

  private record Visit(Viewer viewer, String content, int day) {}

  private final Set<String> keys = new HashSet<>();
  private final Map<Visit, Long> lastCounted = new HashMap<>();
  private final Set<Visit> visitors = new HashSet<>();

  Memory copy() {
    Memory copy = new Memory();
    copy.keys.addAll(keys);
    copy.lastCounted.putAll(lastCounted);
    copy.visitors.addAll(visitors);
    return copy;
  }

  boolean isFresh(String key) {
    return key == null || keys.add(key);
  }

  Sight see(Space space, Event.View view, long at) {
    if (view.viewer() == null) {
      return new Sight(true, false, false);
    }
    Visit visit = new Visit(view.viewer(), view.content(), space.dayOf(at));
    long cooldown =
        space.cooldown() instanceof Cooldown.After after ? after.duration().toMillis() : 0;
    Long last = lastCounted.get(visit);
    boolean cooledDown = last == null || cooldown == 0 || at - last >= cooldown;
    if (cooledDown) {
      lastCounted.put(visit, at);
    }
    return new Sight(
        cooledDown, last == null, visitors.add(new Visit(view.viewer(), "", visit.day())));
  }
}
