package dev.tally.simulation;

import dev.tally.counter.SpaceCounter;
import dev.tally.counter.append.Write;
import dev.tally.model.Counts;
import dev.tally.model.Event;
import dev.tally.model.Measure;
import dev.tally.model.Subject;
import dev.tally.store.Rows;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;

/**
 * Puts the store back under running nodes, and writes to a new content from that instant on. Every
 * write that is acknowledged must count once, and the nodes must come to agree with the store.
 */
final class StoreRollback {
  private static final int MILLIS = 6000;
  private static final String CONTENT = "since";

  private final World world;
  private final Servers servers;
  private final List<Host> hosts;
  private int acknowledged;
  private int refused;

  StoreRollback(World world, Servers servers, List<Host> hosts) {
    this.world = world;
    this.servers = servers;
    this.hosts = hosts;
  }

  void run(Runnable putBack) {
    world.log(() -> "the store goes back");
    servers.judged = false;
    putBack.run();
    for (int i = 0; i < 20; i++) {
      Event like =
          new Event.Wish(CONTENT, "user" + i, Measure.LIKES.name(), true, Event.UNDATED, null);
      Event view = new Event.View(CONTENT, null, Event.UNDATED, null);
      world.after(
          world.random.nextInt(i < 5 ? 50 : MILLIS),
          () ->
              world
                  .pick(hosts)
                  .counter()
                  .write(Write.of(List.of(like, view)))
                  .onComplete(done -> acknowledged++, failure -> refused++));
    }
    world.runFor(3 * MILLIS);
    List<Subject> subjects =
        Stream.concat(Stream.of(CONTENT), Workload.CONTENTS.stream())
            .map(Subject::content)
            .toList();
    world.runUntil(
        "the nodes agree with the store",
        () -> {
          List<Future<SpaceCounter.Reading>> readings =
              hosts.stream().map(host -> host.counter().read(subjects, null)).toList();
          world.runFor(1000);
          return readings.stream()
              .allMatch(
                  reading ->
                      reading.succeeded()
                          && reading.result().contents().stream()
                              .allMatch(content -> content.counts().equals(stored(content.id()))));
        });
    Counts counts = stored(CONTENT);
    world.check(
        acknowledged > 0
            && counts.views() == counts.likes()
            && counts.views() >= acknowledged
            && counts.views() <= acknowledged + refused,
        () ->
            acknowledged
                + " writes were acknowledged and "
                + refused
                + " refused, but the store has "
                + counts);
    world.runFor(100);
  }

  private Counts stored(String id) {
    return new Rows(servers.store.get(servers.space.name(), List.of(Model.allTime(id))).result())
        .count(Model.allTime(id))
        .counts()
        .counted();
  }
}
