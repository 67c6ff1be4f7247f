package dev.tally.simulation;

import static dev.tally.simulation.Model.allTime;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import dev.tally.counter.Content;
import dev.tally.counter.SpaceCounter;
import dev.tally.counter.append.Write;
import dev.tally.counter.live.Effect;
import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Measure;
import dev.tally.model.Outcome;
import dev.tally.model.Place;
import dev.tally.model.Problem;
import dev.tally.model.Subject;
import dev.tally.query.Changes;
import dev.tally.query.LikeLists;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Calls the nodes as the transports do, and judges every answer by the history. */
final class Clients {
  private static final long ONE_WAIT = 2000;

  /** A read, or the counts in a write's answer, may wait for the journal and then the store. */
  private static final long TWO_WAITS = 2 * ONE_WAIT;

  /** A flush takes as long as its rows do; it need only end. */
  private static final long ANY_TIME = Long.MAX_VALUE;

  private final World world;
  private final Setup setup;
  private final History history;
  private final List<Host> unanswered = new ArrayList<>();
  private final boolean calm;

  /** Another database, kept in step through the feed of changes. */
  private final Map<String, Content> mirror = new HashMap<>();

  private Changes.Cursor mirrored = Changes.Cursor.START;

  /** How many answers were judged. */
  int judged;

  Clients(World world, Setup setup, History history) {
    this.world = world;
    this.setup = setup;
    this.history = history;
    calm = world.faults.isEmpty();
  }

  boolean areAnswered() {
    return unanswered.stream().allMatch(Host::isDead);
  }

  /** Fails unless the write is acknowledged. */
  Future<?> write(Host host, Request write) {
    if (host.writes(setup.space()).stream()
        .anyMatch(other -> other.beginsWith(write.items.get(0)))) {
      return Future.failedFuture("not sent");
    }
    host.writes(setup.space()).add(write);
    SpaceCounter counter = host.counter(setup.space());
    Future<?> answer;
    if (write.edits.isEmpty() && write.events.size() == 1 && !world.oneIn(4)) {
      History.Floor floor = history.floor();
      answer =
          ask(
              host,
              write,
              TWO_WAITS,
              () -> counter.count(write.events.get(0)),
              counted -> {
                acknowledge(host, write, List.of(counted.effect()));
                checkCounts(write, floor, counted.counts());
              });
    } else {
      answer =
          ask(
              host,
              write,
              write.corrects() ? ANY_TIME : ONE_WAIT,
              () -> counter.write(new Write(write.events, write.edits, write.key)),
              outcomes -> acknowledge(host, write, outcomes));
    }
    return answer.andThen(
        any -> {
          write.answered = true;
          host.writes(setup.space()).remove(write);
        });
  }

  private void acknowledge(Host host, Request write, List<Effect> effects) {
    List<Outcome> outcomes = Lists.transform(effects, Effect::outcome);
    world.check(write.landed != null, () -> write + " was acknowledged but is in no journal");
    world.check(
        outcomes.equals(write.landed.outcomes) || !history.knowsOutcomes(),
        () -> write + " gave " + outcomes + " in place of " + write.landed.outcomes);
    history.acknowledge(write, host.counter(setup.space()).flushedUpTo());
  }

  private void checkCounts(Request write, History.Floor before, Counts counts) {
    world.check(counts != null || !calm, () -> write + " was answered without counts");
    if (counts != null) {
      String id = write.events.get(0).content();
      History.Floor own = new History.Floor(write.landed.order, before.flush(), before.losses());
      expect(own, "the counts after " + write, counts, model -> model.counts(allTime(id)));
    }
  }

  Future<SpaceCounter.Reading> read(Host host, List<String> ids, String user) {
    History.Floor floor = history.floor();
    return ask(
        host,
        "a read",
        TWO_WAITS,
        () -> host.counter(setup.space()).read(ids.stream().map(Subject::stored).toList(), user),
        reading -> {
          world.check(!reading.stale() || !calm, () -> "a read was stale for no reason");
          for (int i = 0; i < Set.copyOf(ids).size() && !reading.stale(); i++) {
            checkContent(floor, ids.get(i), user, reading.contents().get(i));
          }
        });
  }

  private void checkContent(History.Floor floor, String id, String user, Content content) {
    expect(floor, "the counts of " + id, content.counts(), model -> model.counts(allTime(id)));
    expect(floor, "the tags of " + id, content.description().tags(), model -> model.tags(id));
    for (String kind : user == null ? List.<String>of() : setup.space().kinds()) {
      Model.Pair pair = new Model.Pair(id, user, kind);
      expect(floor, pair, content.liked().contains(kind), model -> model.likes.containsKey(pair));
    }
  }

  void readAny(Host host) {
    if (world.oneIn(100)) {
      // Enough lookups for the node to build its filter of pairs.
      read(host, Collections.nCopies(300, "a"), "ann");
    }
    if (world.oneIn(400)) {
      // The same for its filter of contents.
      int first = world.random.nextInt(1 << 20);
      read(host, IntStream.range(first, first + 600).mapToObj(i -> "unseen" + i).toList(), null);
    }
    switch (world.random.nextInt(14)) {
      case 0 -> flush(host);
      case 1 -> progress(host);
      case 2 -> list(host, Indexes.Side.USER, world.pick(Workload.USERS));
      case 3 -> list(host, Indexes.Side.CONTENT, world.pick(Workload.CONTENTS));
      case 4 -> read(host, List.of(""), null);
      case 8, 9 -> follow(host);
      case 5, 6, 7 -> read(host, List.of(world.pick(Workload.CONTENTS)), null);
      default -> read(host, Workload.CONTENTS, world.pick(Workload.USERS));
    }
  }

  private void flush(Host host) {
    History.Floor floor = history.floor();
    ask(
        host,
        "a flush",
        ANY_TIME,
        () -> host.counter(setup.space()).flush(false),
        done ->
            world.check(
                !history.holds(floor) || history.isStored(floor),
                () -> "a flush was answered before the store held every acknowledged write"));
  }

  /** A lease that is released without an error saw no row change. */
  void export(Host host, long millis) {
    ask(
        host,
        "a lease",
        ANY_TIME,
        // As the route does, which logs the store's own error.
        () ->
            host.counter(setup.space())
                .pause()
                .acquire()
                .recover(any -> Future.failedFuture(Problem.unavailable("no lease"))),
        lease -> {
          int pinned = history.pinnedFlushes();
          if (!world.oneIn(4)) {
            host.after(
                millis,
                () -> {
                  boolean moved = history.pinnedFlushes() != pinned;
                  host.counter(setup.space())
                      .pause()
                      .release(lease)
                      .onSuccess(done -> world.check(!moved, () -> "a lease missed a flush"));
                });
          }
        });
  }

  Future<Changes.Page> follow(Host host) {
    Changes.Cursor from = mirrored;
    return ask(
        host,
        "the changes",
        TWO_WAITS,
        () -> Changes.after(host.counter(setup.space()), from, 2),
        page -> {
          if (mirrored.equals(from)) {
            page.contents().forEach(content -> mirror.put(content.id(), content));
            mirrored = page.next();
          }
        });
  }

  void checkMirror() {
    for (String id : Workload.CONTENTS) {
      Content empty = Content.of(Row.Count.empty(allTime(id)), null);
      Content expected =
          new Content(
              id,
              history.live().counts(allTime(id)),
              Description.of(history.live().tags(id), "", false),
              null);
      world.check(
          mirror.getOrDefault(id, empty).equals(expected),
          () -> "the changes gave " + mirror + " in place of " + expected);
    }
  }

  private void progress(Host host) {
    History.Floor floor = history.floor();
    ask(
        host,
        "an import's progress",
        TWO_WAITS,
        () -> host.counter(setup.space()).progress(Workload.IMPORT),
        progress ->
            expect(
                floor,
                "the lines imported",
                progress.lines(),
                model -> model.importedLines.getOrDefault(Workload.IMPORT, 0L)));
  }

  /** Page by page. It must hold every like that lasted meanwhile, and none that never was. */
  private void list(Host host, Indexes.Side side, String subject) {
    History.Floor floor = history.floor();
    LikeLists list =
        new LikeLists(host.counter(setup.space()), side, subject, Measure.LIKES.name());
    ask(
        host,
        "the likes of " + subject,
        ANY_TIME,
        () -> pages(list, Place.TOP, world.random.nextInt(1, 4), new ArrayList<>()),
        all -> {
          if (!all.stale() && history.holds(floor)) {
            checkList(floor, subject, all.likes());
          }
        });
  }

  private Future<LikeLists.Page> pages(
      LikeLists list, Place below, int limit, List<Row.Liked> found) {
    return list.page(below, limit)
        .compose(
            page -> {
              found.addAll(page.likes());
              return page.next() == null || page.stale()
                  ? succeededFuture(new LikeLists.Page(found, null, page.stale()))
                  : pages(list, page.next(), limit, found);
            });
  }

  private void checkList(History.Floor floor, String subject, List<Row.Liked> likes) {
    Set<Map.Entry<Model.Pair, Place>> ever = new HashSet<>();
    Set<Map.Entry<Model.Pair, Place>> always = likesOf(history.live(), subject);
    history.anyState(
        floor,
        model -> {
          ever.addAll(likesOf(model, subject));
          always.retainAll(likesOf(model, subject));
          return false;
        });
    List<Audit.Dated> listed = likes.stream().map(Audit.Dated::of).toList();
    world.check(
        dated(ever).containsAll(listed) && listed.containsAll(dated(always)),
        () -> "the likes of " + subject + " were " + listed + ", not " + always + " to " + ever);
    for (int i = 1; i < likes.size(); i++) {
      world.check(
          likes.get(i - 1).place().compareTo(likes.get(i).place()) > 0,
          () -> "not newest first: " + likes);
    }
  }

  private static Set<Map.Entry<Model.Pair, Place>> likesOf(Model model, String subject) {
    return model.likes.entrySet().stream()
        .map(like -> Map.entry(like.getKey(), like.getValue()))
        .filter(like -> like.getKey().kind().equals(Measure.LIKES.name()))
        .filter(like -> List.of(like.getKey().content(), like.getKey().user()).contains(subject))
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static List<Audit.Dated> dated(Set<Map.Entry<Model.Pair, Place>> likes) {
    return likes.stream()
        .map(like -> new Audit.Dated(like.getKey(), like.getValue().since()))
        .toList();
  }

  /** The value must have been true at some time since the floor. */
  private <T> void expect(History.Floor floor, Object what, T value, Function<Model, T> truth) {
    if (history.holds(floor)) {
      judged++;
      world.check(
          history.anyState(floor, model -> truth.apply(model).equals(value)),
          () -> what + ": " + value + " in place of " + truth.apply(history.live()));
    }
  }

  private <T> Future<T> ask(
      Host host, Object what, long limitMillis, Supplier<Future<T>> call, Consumer<T> judge) {
    world.log(() -> host + " is asked " + what);
    long asked = host.awakeMillis();
    unanswered.add(host);
    return call.get()
        .andThen(
            answer -> {
              unanswered.remove(host);
              long took = host.awakeMillis() - asked;
              world.log(
                  () ->
                      host
                          + " answers "
                          + what
                          + ": "
                          + (answer.failed() ? answer.cause() : "200"));
              world.check(took <= limitMillis, () -> what + " took " + took + " ms");
              if (answer.succeeded()) {
                judge.accept(answer.result());
              } else {
                // With no fault, only a queue of jobs may hold a write for too long.
                boolean excused = !calm || history.hasRunJobWithin(took);
                world.check(
                    excused && answer.cause() instanceof Problem problem && problem.status() == 503,
                    () -> what + " failed with " + answer.cause());
              }
            });
  }
}
