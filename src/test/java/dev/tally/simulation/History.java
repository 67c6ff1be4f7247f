package dev.tally.simulation;

import dev.tally.journal.BatchItem;
import dev.tally.journal.Entry;
import dev.tally.journal.Outline;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Job;
import dev.tally.model.Like;
import dev.tally.model.Outcome;
import dev.tally.model.Place;
import dev.tally.model.Space;
import dev.tally.store.Flush;
import dev.tally.store.Head;
import dev.tally.store.MemoryStore;
import dev.tally.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What should be true. It takes two facts from the system: the order in which the journal took the
 * writes, and after which write each pinned flush was sealed. The {@link Model} gives the rest.
 *
 * <p>When the journal loses data, its writers land their writes again, and every acknowledged one
 * must reach the store unless its node died or was dismissed. From the loss until the next write
 * lands, reads are not judged; once an old journal comes back, no live answer is. The store always
 * is.
 */
final class History {
  private static final int NEVER = Integer.MAX_VALUE;

  /** A write in the journal. */
  static final class Landed {
    final List<Function<Model, Outcome>> steps = new ArrayList<>();
    final List<Edit> edits = new ArrayList<>();

    /** How each of its events and edits is appended again, unless it was a repeat. */
    final List<BiConsumer<Landed, Again>> again = new ArrayList<>();

    /** Whether the last half of a move took a like from its user. */
    boolean left;

    Like.Held moved;

    Request request;
    Host host;
    long writer;
    long life;
    Landed previous;
    int order;
    int losses;
    List<Outcome> outcomes;

    /** The flush that stored it, and the one that carried out its baselines or its job. */
    int flush = NEVER, done = NEVER;

    private List<Outcome> applyTo(Model model) {
      return steps.stream().map(step -> step.apply(model)).toList();
    }
  }

  /** A state of the journal. */
  record Point(
      Landed last, Set<Seal> seals, long announced, Map<Object, Long> setAt, Memory memory) {
    static Point empty() {
      return new Point(null, Set.of(), 0, Map.of(), new Memory());
    }
  }

  /**
   * @param testsKeys false in the journal that has the write's own marks
   */
  private record Again(Iterator<Long> ranks, boolean testsKeys, boolean sharedKeyIsNew) {}

  record Seal(int number, Landed last, int losses) {}

  /** The least that a read must show, if it begins now. */
  record Floor(int order, int flush, int losses) {}

  private record Pinned(long upTo, Model model, Seal seal, int losses) {}

  private record Waiting(Job job, Landed write) {}

  private final World world;
  private final Space space;
  private final Audit audit;
  private final List<Pinned> flushes = new ArrayList<>();
  private final Deque<Waiting> jobs = new ArrayDeque<>();
  private final Map<Host, Seal> seals = new HashMap<>();
  private Landed last;
  private Memory memory = new Memory();
  private Model live;
  private Floor floor = new Floor(0, 0, 0);
  private final List<Request> landedRequests = new ArrayList<>();
  private final Set<Long> dismissed = new HashSet<>();
  private List<Long> writers = List.of();
  private Set<Seal> sealsHere = new HashSet<>();
  private Map<Object, Long> setAt = new HashMap<>();
  private long announced;
  private int sealCount;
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
    flushes.add(new Pinned(0, new Model(space), null, 0));
    live = new Model(space);
  }

  void land(Request request, Host host, Entry.Batch batch, long life) {
    Iterator<BatchItem.Wish> moves = Outline.moves(batch);
    world.check(request.landed == null, () -> request + " landed twice");
    world.check(!request.answered, () -> request + " landed after its caller was told to retry");
    Landed landed = new Landed();
    Memory.Key shared = memory.test(request.key, List.of());
    for (Event event : request.events) {
      if (event instanceof Event.Move half) {
        move(landed, half, moves.next());
        continue;
      }
      Memory.Key key = request.key != null ? shared : memory.test(event);
      landed.steps.add(
          key == Memory.Key.REUSED
              ? model -> Outcome.KEY_REUSED
              : step(landed, event, batch.time(), key == Memory.Key.NEW));
    }
    for (Edit edit : request.edits) {
      landed.steps.add(model -> shared == Memory.Key.NEW ? model.edit(edit) : Outcome.DUPLICATE);
      if (shared == Memory.Key.NEW) {
        landed.edits.add(edit);
        setAt.merge(target(edit), batch.time(), Math::max);
        landed.again.add(
            (copy, again) -> {
              if (again.sharedKeyIsNew()
                  && setAt.merge(target(edit), batch.time(), Math::max) == batch.time()) {
                copy.steps.add(model -> model.edit(edit));
              }
            });
      }
    }
    landed.host = host;
    landed.writer = batch.writer();
    landed.life = life;
    request.landed = landed;
    landedRequests.add(request);
    append(landed, request);
  }

  /** Which like the node found is its own affair: another node may have changed it since. */
  private void move(Landed landed, Event.Move half, BatchItem.Wish item) {
    if (half.leaves()) {
      landed.moved = item.moved() == null ? null : asOnceHeld(half, item.moved());
    }
    Like.Held like = landed.moved;
    landed.steps.add(
        model -> {
          boolean applies = half.leaves() || landed.left;
          Outcome outcome = model.move(half, like, item.at(), applies ? item.rank() : Like.NEVER);
          landed.left = outcome == Outcome.UNLIKED;
          return outcome;
        });
    landed.again.add(
        (copy, again) -> {
          long rank = again.ranks().next();
          copy.steps.add(model -> model.move(half, like, item.at(), rank));
        });
  }

  /** With the model's own number for its arrival. */
  private Like.Held asOnceHeld(Event.Move from, Like.Held like) {
    Model.Pair pair = new Model.Pair(from.content(), from.user(), like.kind());
    List<Place> places = new ArrayList<>();
    anyState(
        new Floor(0, 0, losses),
        model ->
            model.likes.containsKey(pair)
                && model.likes.get(pair).since() == like.place().since()
                && places.add(model.likes.get(pair)));
    world.check(!places.isEmpty(), () -> from + " moves " + like + ", which never stood");
    return new Like.Held(like.kind(), places.get(0), like.day(), like.listed());
  }

  private static Object target(Edit edit) {
    return edit instanceof Edit.Describe tags ? tags.content() : edit.getClass();
  }

  private void append(Landed landed, Request request) {
    if (floor.losses() != losses) {
      floor = new Floor(writes, lastFlush(flush -> flush.losses() < losses), losses);
    }
    landed.request = request;
    landed.previous = last;
    landed.order = ++writes;
    landed.losses = losses;
    landed.outcomes = landed.applyTo(live);
    last = landed;
  }

  private Function<Model, Outcome> step(Landed landed, Event event, long time, boolean fresh) {
    BiPredicate<Landed, Again> applies =
        (copy, again) ->
            landed.request.key != null
                ? again.sharedKeyIsNew()
                : !again.testsKeys() || memory.test(event) == Memory.Key.NEW;
    if (event instanceof Event.Wish wish) {
      long at = wish.at() == Event.UNDATED ? time : wish.at();
      if (fresh) {
        landed.again.add(
            (copy, again) ->
                copy.steps.add(wish(wish, at, again.ranks().next(), applies.test(copy, again))));
      }
      return wish(wish, at, wish.at() == Event.UNDATED ? Like.ON_ARRIVAL : at, fresh);
    } else if (event instanceof Event.Add add && fresh) {
      Function<Model, Outcome> step =
          model -> model.add(add, add.at() == Event.UNDATED ? time : add.at());
      landed.again.add(
          (copy, again) ->
              copy.steps.addAll(applies.test(copy, again) ? List.of(step) : List.of()));
      return step;
    } else if (event instanceof Event.View view && fresh) {
      long at = view.at() == Event.UNDATED ? time : view.at();
      Memory.Sight sight = memory.see(space, view, at);
      Function<Model, Outcome> step = model -> model.view(view, at, sight);
      landed.again.add(
          (copy, again) -> {
            memory.restore(space, view, at, sight);
            if (applies.test(copy, again)) {
              copy.steps.add(step);
            }
          });
      return step;
    }
    return model -> event instanceof Event.Crawl ? Outcome.BOT : Outcome.DUPLICATE;
  }

  private Function<Model, Outcome> wish(Event.Wish wish, long at, long rank, boolean fresh) {
    Place place = new Place(at, arrivals++);
    return model -> model.wish(wish, place, rank, fresh);
  }

  /**
   * The batch must stand for just those of the node's writes that neither the store nor the journal
   * has.
   */
  void landAgain(Iterable<Request> known, Entry.Batch batch, long life) {
    Set<Request> present =
        unflushed(last, flushes.size() - 1).stream()
            .map(write -> write.request)
            .collect(Collectors.toSet());
    Iterator<Long> ranks = Outline.ranks(batch);
    for (Request request : known) {
      Landed first = request.landed;
      if (first.writer == batch.writer()
          && !request.stored
          && !present.contains(request)
          && !request.corrects()) {
        boolean testsKeys = first.life != life;
        boolean sharedKeyIsNew =
            first.again.isEmpty()
                || !testsKeys
                || memory.test(request.key, List.of()) == Memory.Key.NEW;
        Landed copy = new Landed();
        first.again.forEach(step -> step.accept(copy, new Again(ranks, testsKeys, sharedKeyIsNew)));
        append(copy, request);
      }
    }
    world.check(!ranks.hasNext(), () -> batch + " repeats a write that was not lost");
  }

  void seal(Host host) {
    Seal seal = new Seal(++sealCount, last, losses);
    seals.put(host, seal);
    sealsHere.add(seal);
    setAt.clear();
  }

  /** A flush that was sealed in another life of the journal ends all that this one holds. */
  void announce(long upTo) {
    if (upTo > announced
        && !sealsHere.contains(flushes.get(lastFlush(flush -> flush.upTo() == upTo)).seal())) {
      last = null;
      sealsHere.clear();
      setAt.clear();
      replay();
    }
    announced = Math.max(announced, upTo);
  }

  /** Only a second failure excuses a loss. */
  void checkNothingIsLost() {
    for (Request request : landedRequests) {
      Landed write = request.landed;
      boolean excused =
          write.losses < losses && (write.host.isDead() || dismissed.contains(write.writer));
      world.check(
          !request.acknowledged || request.stored || excused,
          () -> request + " was acknowledged and lost");
    }
  }

  Seal lastSealOf(Host host) {
    return seals.get(host);
  }

  void moveHead(Head head, Seal seal, long jobTime) {
    writers.stream()
        .filter(writer -> !head.roster().writers().contains(writer))
        .forEach(dismissed::add);
    writers = head.roster().writers();
    if (head.pending() != null && head.pending().flush().upTo() != newest().upTo()) {
      pin(head.pending().flush(), seal, jobTime);
    } else if (head.pending() == null) {
      applied = flushes.size() - 1;
      world.check(head.upTo() == newest().upTo(), () -> head + " skips or undoes a flush");
      audit();
    }
  }

  /** A flush runs the oldest jobs, then adds its events, then sets its baselines. */
  private void pin(Flush flush, Seal seal, long jobTime) {
    int number = flushes.size();
    Model model = newest().model().copy();
    List<Landed> covered = unflushed(seal.last(), number - 1);
    List<Edit.Baseline> baselines = new ArrayList<>();
    for (Landed write : covered) {
      world.check(!write.request.stored, () -> write.request + " is stored twice");
      write.request.stored = true;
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
    flushes.add(new Pinned(flush.upTo(), model, seal, seal.losses()));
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
    return new Point(last, Set.copyOf(sealsHere), announced, Map.copyOf(setAt), memory.copy());
  }

  void returnTo(Point point) {
    last = point.last();
    sealsHere = new HashSet<>(point.seals());
    announced = point.announced();
    setAt = new HashMap<>(point.setAt());
    memory = point.memory().copy();
    losses++;
    replay();
  }

  void resume(Point point) {
    cameBack = true;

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
    request.acknowledged = true;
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

      found.addFirst(write);
    }
    return List.copyOf(found);
  }

  private Pinned newest() {
    return flushes.get(flushes.size() - 1);
  }

  private int lastFlush(Predicate<Pinned> which) {
    int flush = flushes.size() - 1;
    while (flush > 0 && !which.test(flushes.get(flush))) {
      flush--;
    }
    return flush;
  }
}
