package dev.tally.simulation;

import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Job;
import dev.tally.model.Outcome;
import dev.tally.model.Place;
import dev.tally.model.Space;
import dev.tally.store.Head;
import dev.tally.store.MemoryStore;
import dev.tally.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What should be true. It takes two facts from the system: the order in which the journal took the
 * writes, and after which write each pinned flush was sealed. The {@link Model} gives the rest.
 *
 * <p>When the journal loses data, a write survives if it is still there or a flush pins it. From
 * then until the next write lands, reads are not judged. Once lost writes come back, their priors
 * may be wrong until they are flushed, and no live answer is judged. The store always is.
 */
final class History {
  private static final int NEVER = Integer.MAX_VALUE;

  /** A write in the journal. */
  static final class Landed {
    final List<Function<Model, Outcome>> steps = new ArrayList<>();
    final List<Edit> edits = new ArrayList<>();
    Landed previous;
    int order;
    long window;
    boolean cameBack;
    int losses;
    List<Outcome> outcomes;

    /** The flush that stored it, and the one that carried out its baselines or its job. */
    int flush = NEVER, done = NEVER;

    private List<Outcome> applyTo(Model model) {
      return steps.stream().map(step -> step.apply(model)).toList();
    }
  }

  /** A state of the journal. */
  record Point(Landed last, long window, Memory memory) {
    static Point empty() {
      return new Point(null, 1, new Memory());
    }
  }

  record Seal(Landed last, int losses) {}

  /** The least that a read must show, if it begins now. */
  record Floor(int order, int flush, int losses) {}

  private record Flush(long upTo, Model model, int losses) {}

  private record Waiting(Job job, Landed write) {}

  private final World world;
  private final Space space;
  private final Audit audit;
  private final List<Flush> flushes = new ArrayList<>();
  private final Deque<Waiting> jobs = new ArrayDeque<>();
  private final Map<Host, Seal> seals = new HashMap<>();
  private Landed last;
  private Memory memory = new Memory();
  private Model live;
  private Floor floor = new Floor(0, 0, 0);
  private long window = 1;
  private boolean cameBack;
  private int writes;
  private long arrivals;
  private int losses;
  private long jobDoneAt = Integer.MIN_VALUE;

  /** The last flush that was applied in full. */
  private int applied;

  History(World world, Space space, MemoryStore store) {
    this.world = world;
    this.space = space;
    audit = new Audit(world, space, store);
    flushes.add(new Flush(0, new Model(space), 0));
    live = new Model(space);
  }

  void land(Request request, long time) {
    world.check(request.landed == null, () -> request + " landed twice");
    world.check(!request.answered, () -> request + " landed after its caller was told to retry");
    if (floor.losses() != losses) {
      floor = new Floor(writes, lastFlush(flush -> flush.losses() < losses), losses);
    }
    Landed landed = new Landed();
    Memory.Key shared = memory.test(request.key, List.of());
    boolean fresh = shared == Memory.Key.NEW;
    for (Event event : request.events) {
      Memory.Key key = request.key != null ? shared : memory.test(event);
      landed.steps.add(
          key == Memory.Key.REUSED
              ? model -> Outcome.KEY_REUSED
              : step(event, time, key == Memory.Key.NEW));
    }
    for (Edit edit : request.edits) {
      landed.steps.add(model -> fresh ? model.edit(edit) : Outcome.DUPLICATE);
    }
    landed.edits.addAll(fresh ? request.edits : List.of());
    landed.previous = last;
    landed.order = ++writes;
    landed.window = window;
    landed.losses = losses;
    landed.outcomes = landed.applyTo(live);
    last = landed;
    request.landed = landed;
  }

  private Function<Model, Outcome> step(Event event, long time, boolean fresh) {
    if (event instanceof Event.Wish wish) {
      Place place = new Place(wish.at() == Event.UNDATED ? time : wish.at(), arrivals++);
      return model -> model.wish(wish, place, fresh);
    } else if (event instanceof Event.View view && fresh) {
      long at = view.at() == Event.UNDATED ? time : view.at();
      Memory.Sight sight = memory.see(space, view, at);
      return model -> model.view(view, at, sight);
    }
    return model -> event instanceof Event.Crawl ? Outcome.BOT : Outcome.DUPLICATE;
  }

  void endWindow(long ended) {
    window = Math.max(window, ended + 1);
  }

  void seal(Host host) {
    seals.put(host, new Seal(last, losses));
  }

  Seal lastSealOf(Host host) {
    return seals.get(host);
  }

  void moveHead(Head head, Seal seal, long jobTime) {
    if (head.pending() != null && head.pending().flush().upTo() != newest().upTo()) {
      pin(head.pending().flush(), seal, jobTime);
    } else if (head.pending() == null) {
      applied = flushes.size() - 1;
      world.check(head.upTo() == newest().upTo(), () -> head + " skips or undoes a flush");
      audit();
    }
  }

  /** A flush runs the oldest jobs, then adds its events, then sets its baselines. */
  private void pin(Head.Flush flush, Seal seal, long jobTime) {
    int number = flushes.size();
    Model model = newest().model().copy();
    List<Landed> covered = unflushed(seal.last(), number - 1);
    List<Edit.Baseline> baselines = new ArrayList<>();
    for (Landed write : covered) {
      write.flush = number;
      write.done = number;
      for (Edit edit : write.edits) {
        if (edit instanceof Job job) {
          jobs.add(new Waiting(job, write));
          write.done = NEVER;
        } else if (edit instanceof Edit.Baseline baseline) {
          baselines.add(baseline);
        }
      }
    }
    while (jobs.size() > flush.jobs().size()) {
      jobDoneAt = world.now();
      jobs.element().write().done = number;
      model.run(jobs.remove().job(), jobTime);
    }
    covered.forEach(write -> write.applyTo(model));
    baselines.forEach(model::set);
    flushes.add(new Flush(flush.upTo(), model, seal.losses()));
    replay();
  }

  /** No row is written but by a pinned flush, and then once. */
  void checkWrittenBehind(List<Store.Put> puts) {
    long keys = puts.stream().map(put -> put.row().key()).distinct().count();
    world.check(keys == puts.size(), () -> "a row is written twice: " + puts);
    for (Store.Put put : puts) {
      world.check(
          lastFlush(flush -> flush.upTo() == put.row().upTo()) > 0,
          () -> "no pinned flush writes " + put);
    }
  }

  void audit() {
    audit.compareWith(newest().model());
  }

  Point point() {
    return new Point(last, window, memory.copy());
  }

  void returnTo(Point point) {
    last = point.last();
    window = point.window();
    memory = point.memory().copy();
    losses++;
    replay();
  }

  void resume(Point point) {
    cameBack = true;
    for (Landed write = point.last(); write != null; write = write.previous) {
      write.cameBack = true;
    }
    returnTo(point);
  }

  boolean knowsOutcomes() {
    return !cameBack;
  }

  private void replay() {
    live = newest().model().copy();
    unflushed(last, flushes.size() - 1).forEach(write -> write.applyTo(live));
  }

  /**
   * @param flushedUpTo as the node that answered knows it
   */
  void acknowledge(Request request, long flushedUpTo) {
    Landed write = request.landed;
    int flush = lastFlush(each -> each.upTo() <= flushedUpTo);
    if (request.corrects()) {
      world.check(write.done <= applied, () -> request + " was answered before it was carried out");
      flush = Math.max(flush, Math.min(applied, write.done));
    }
    if (write.losses == floor.losses()) {
      floor =
          new Floor(
              Math.max(floor.order(), write.order), Math.max(floor.flush(), flush), write.losses);
    }
  }

  Floor floor() {
    return floor;
  }

  /** Whether the journal has lost nothing that this floor may count on. */
  boolean holds(Floor since) {
    return since.losses() == losses && !cameBack;
  }

  boolean isStored(Floor since) {
    return unflushed(last, applied).stream().noneMatch(write -> write.order <= since.order());
  }

  /** Whether a state between the floor and now passes the test. */
  boolean anyState(Floor since, Predicate<Model> test) {
    if (test.test(live)) {
      return true;
    }
    for (int flush = flushes.size() - 1; flush >= since.flush(); flush--) {
      Model model = flushes.get(flush).model().copy();
      for (Landed write : unflushed(last, flush)) {
        if (write.order > since.order() && test.test(model)) {
          return true;
        }
        write.applyTo(model);
      }
      if (test.test(model)) {
        return true;
      }
    }
    return false;
  }

  boolean hasRunJobWithin(long millis) {
    return world.now() - jobDoneAt <= millis;
  }

  /** Changes whenever rows may. */
  int pinnedFlushes() {
    return flushes.size();
  }

  Model live() {
    return live;
  }

  boolean isAtRest() {
    return applied == flushes.size() - 1 && jobs.isEmpty() && unflushed(last, applied).isEmpty();
  }

  /** The writes up to this one that came after that flush, oldest first. */
  private List<Landed> unflushed(Landed upTo, int flush) {
    Deque<Landed> found = new ArrayDeque<>();
    for (Landed write = upTo; write != null && write.flush > flush; write = write.previous) {
      if (write.cameBack && write.window <= flushes.get(flush).upTo()) {
        break; // Its window was flushed without it.
      }
      found.addFirst(write);
    }
    return List.copyOf(found);
  }

  private Flush newest() {
    return flushes.get(flushes.size() - 1);
  }

  private int lastFlush(Predicate<Flush> which) {
    int flush = flushes.size() - 1;
    while (flush > 0 && !which.test(flushes.get(flush))) {
      flush--;
    }
    return flush;
  }
}
