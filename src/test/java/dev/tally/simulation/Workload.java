package dev.tally.simulation;

import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Job;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.model.Viewer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Random writes, on so few contents and users that they keep meeting. */
final class Workload {
  static final List<String> CONTENTS = List.of("a", "b", "c");
  static final List<String> USERS = List.of("ann", "bo", "cy");
  static final String IMPORT = "old.log";

  private static final long DAY_MILLIS = 86_400_000;

  private final World world;
  private final Setup setup;
  private final int writesPerEdit;
  private int keys;

  Workload(World world, Setup setup) {
    this.world = world;
    this.setup = setup;
    writesPerEdit = world.pick(List.of(4, 12, 1000));
  }

  Request next() {
    if (world.oneIn(writesPerEdit)) {
      return new Request(List.of(), List.of(edit()), null);
    } else if (world.oneIn(12)) {
      return new Request(moves(), List.of(), null);
    } else if (world.oneIn(15)) {
      int from = world.random.nextInt(6);
      Edit progress = new Edit.Progress(IMPORT, from + 1, "digest");
      return world.oneIn(3)
          ? new Request(List.of(), List.of(baseline(), tags(), progress), IMPORT + from)
          : new Request(events(), List.of(progress), IMPORT + from);
    }
    return new Request(world.oneIn(4) ? events() : List.of(event()), List.of(), null);
  }

  /** As a login makes them, from a list of the user's likes that may be out of date. */
  private List<Event> moves() {
    int user = world.random.nextInt(USERS.size());
    String kind = world.pick(List.of(Measure.LIKES.name(), "down", "star"));
    return CONTENTS.stream()
        .<Event>flatMap(
            content ->
                Stream.of(
                    new Event.Move(content, USERS.get(user), kind, true),
                    new Event.Move(content, USERS.get((user + 1) % USERS.size()), kind, false)))
        .toList();
  }

  private List<Event> events() {
    List<Event> events = new ArrayList<>(List.of(event()));
    for (int more = world.random.nextInt(5); more > 0; more--) {
      events.add(world.oneIn(10) ? new Event.Crawl(content()) : event());
    }
    return events;
  }

  private Event event() {
    long at = Event.UNDATED;
    if (world.oneIn(5)) {
      // Whole seconds, so that times tie and cooldowns end exactly.
      at = (setup.startTime() + world.now()) / 1000 * 1000 - 1000L * world.random.nextInt(-2, 5);
      at -= world.oneIn(4) ? DAY_MILLIS : 0;
    }
    String key =
        !world.oneIn(4) ? null : "key" + (world.oneIn(2) ? ++keys : keys - world.random.nextInt(4));
    if (world.oneIn(10)) {
      return new Event.Add(content(), "shares", world.random.nextInt(-2, 3), at, key);
    } else if (world.oneIn(2)) {
      String kind = world.oneIn(2) ? world.pick(List.of("star", "down")) : Measure.LIKES.name();
      return new Event.Wish(
          content(), world.pick(USERS), kind, world.random.nextInt(5) < 3, at, key);
    }
    Viewer viewer =
        switch (world.random.nextInt(4)) {
          case 0 -> null;
          case 1 -> new Viewer.Anonymous("192.0.2." + world.random.nextInt(3), "Firefox");
          default -> new Viewer.User(world.pick(USERS));
        };
    return new Event.View(content(), viewer, at, key);
  }

  private Edit edit() {
    int content = world.random.nextInt(CONTENTS.size());
    return switch (world.random.nextInt(6)) {
      case 4 -> new Job.MergeUser(USERS.get(content), USERS.get((content + 1) % USERS.size()));
      case 0 -> tags();
      case 1 -> baseline();
      case 2 -> new Job.Delete(content());
      case 3 -> new Job.Erase(world.pick(USERS));
      default ->
          new Job.Merge(CONTENTS.get(content), CONTENTS.get((content + 1) % CONTENTS.size()));
    };
  }

  private Edit tags() {
    return Edit.Describe.tags(content(), List.of("x", "y").subList(0, world.random.nextInt(3)));
  }

  private Edit baseline() {
    Period day =
        world.oneIn(3) ? Period.day(setup.space().dayOf(setup.startTime())) : Period.ALL_TIME;
    return new Edit.Baseline(
        new RowKey.Count(world.oneIn(5) ? Subject.SPACE : Subject.content(content()), day),
        Map.of(
            world.pick(
                List.of(
                    Measure.VIEWS,
                    Measure.LIKES,
                    Measure.ofKind("star"),
                    Measure.ofCounter("shares"))),
            100L * world.random.nextInt(4)),
        world.oneIn(3));
  }

  private String content() {
    return world.pick(CONTENTS);
  }
}
