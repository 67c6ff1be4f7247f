package dev.tally.simulation;

import dev.tally.model.Cooldown;
import dev.tally.model.Event;
import dev.tally.model.Space;
import dev.tally.model.Viewer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The part of the model that a journal may lose: keys, cooldowns and each day's viewers. */
final class Memory {
  /** What is known of a view on its arrival. */
  record Sight(boolean cooledDown, boolean newToContent, boolean newToSpace) {}

  private record Visit(Viewer viewer, String content, int day) {}

  /** What an idempotency key says of its write. */
  enum Key {
    NEW,
    REPEATED,
    REUSED
  }

  private final Map<String, List<Object>> keys = new HashMap<>();
  private final Map<Visit, Long> lastCounted = new HashMap<>();
  private final Set<Visit> visitors = new HashSet<>();

  Memory copy() {
    Memory copy = new Memory();
    copy.keys.putAll(keys);
    copy.lastCounted.putAll(lastCounted);
    copy.visitors.addAll(visitors);
    return copy;
  }

  Key test(Event event) {
    if (event instanceof Event.Wish wish) {
      return test(wish.key(), List.of(wish.content(), wish.user(), wish.kind(), wish.liked()));
    }
    if (event instanceof Event.Add add) {
      return test(add.key(), List.of(add.content(), add.counter(), add.by()));
    }
    boolean named = event instanceof Event.View view && view.viewer() instanceof Viewer.User;
    return test(event.key(), List.of(event.content(), named ? ((Event.View) event).viewer() : ""));
  }

  Key test(String key, List<Object> write) {
    List<Object> first = key == null ? null : keys.putIfAbsent(key, write);
    return first == null ? Key.NEW : first.equals(write) ? Key.REPEATED : Key.REUSED;
  }

  /** A view that is appended again sets its marks, and keeps its outcome. */
  void restore(Space space, Event.View view, long at, Sight sight) {
    if (view.viewer() != null) {
      Visit visit = new Visit(view.viewer(), view.content(), space.dayOf(at));
      if (sight.cooledDown()) {
        see(space, view, at);
      }
      lastCounted.putIfAbsent(visit, 0L);
      visitors.add(new Visit(view.viewer(), "", visit.day()));
    }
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
