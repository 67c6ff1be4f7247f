package dev.tally.counter.append;

import com.google.common.collect.Lists;
import dev.tally.counter.live.RowCache;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.Windows;
import dev.tally.model.Cooldown;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Like;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.store.Head;
import dev.tally.store.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes that wait for the journal. Plain views are always ready. The others keep their order while
 * their stored likes are looked up, and never hold up views.
 */
final class WriteQueue {
  private static final int EVENTS_PER_BATCH = 10_000;

  private static final Problem OVERFLOW =
      Problem.invalid(
          "a sum could overflow: all the baselines of a space may add at most "
              + Edit.Baseline.MAX_CARRIED);

  private final Space space;
  private final Windows windows;
  private final RowLoader loader;
  private final RowCache.Shelf cache;
  private final Runnable wake;
  private final Deque<Write> views = new ArrayDeque<>();
  private final Deque<Write> ordered = new ArrayDeque<>();

  WriteQueue(Space space, Windows windows, RowLoader loader, RowCache.Shelf cache, Runnable wake) {
    this.space = space;
    this.windows = windows;
    this.loader = loader;
    this.cache = cache;
    this.wake = wake;
  }

  void add(Write write) {
    (write.edits.isEmpty() && !needsPriors(write) ? views : ordered).add(write);
  }

  /** Returns writes that the journal declined to the front. */
  void putBack(List<Write> writes) {
    for (Write write : Lists.reverse(writes)) {
      (write.edits.isEmpty() && !needsPriors(write) ? views : ordered).addFirst(write);
    }
  }

  /** Returns whether any writes are left. */
  boolean dropEnded() {
    views.removeIf(Write::isOver);
    ordered.removeIf(Write::isOver);
    return !views.isEmpty() || !ordered.isEmpty();
  }

  void failAll(Problem problem) {
    List<Write> all = Stream.concat(views.stream(), ordered.stream()).toList();
    views.clear();
    ordered.clear();
    all.forEach(write -> write.promise.tryFail(problem));
  }

  /** Starts the lookups that are missing, or were overtaken by a flush. */
  void lookUp(Secret secret) {
    if (ordered.isEmpty()) {
      return;
    }
    for (Write write : List.copyOf(ordered)) {
      if (!write.lookingUp && !write.isOver() && !hasPriors(write)) {
        lookUp(write, secret);
      }
    }
  }

  private void lookUp(Write write, Secret secret) {
    List<RowKey> keys = new ArrayList<>(write.events.size() + 1);
    write.pairings = new ArrayList<>(write.events.size());
    write.hash(secret);
    for (int i = 0; i < write.events.size(); i++) {
      Write.Pairing pairing = pairing(write, i, secret);
      write.pairings.add(pairing);
      // While the store is away every like must be refused, not only some.
      if (pairing != null && (windows.mustLookUp(pairing.pair()) || !loader.isAnswering())) {
        keys.add(pairing.pair());
      }
    }
    long era = windows.era();
    if (keys.isEmpty()) {
      write.priors = new RowLoader.Loaded(Rows.NONE, era);
      return;
    }
    // A single like is answered with its content's count, so fetch that in the same call.
    if (write.size() == 1 && cache.get(write.events.get(0).content()) == null) {
      keys.add(RowKey.Count.allTime(write.events.get(0).content()));
    }
    write.lookingUp = true;
    loader
        .loadNow(keys)
        .onComplete(
            (loaded, failure) -> {
              write.lookingUp = false;
              if (failure != null) {
                write.promise.tryFail(failure);
              } else {
                write.priors = new RowLoader.Loaded(loaded.rows(), era);
              }
              wake.run();
            });
  }

  /** The next batch. */
  List<Write> take() {
    List<Write> taken = new ArrayList<>();
    int size = takeOrdered(taken);
    for (int viewed = 0; !views.isEmpty() && (viewed == 0 || size + viewed < EVENTS_PER_BATCH); ) {
      Write write = views.remove();
      if (!write.isOver()) {
        taken.add(write);
        viewed += write.size();
      }
    }
    return taken;
  }

  private int takeOrdered(List<Write> taken) {
    if (ordered.isEmpty()) {
      return 0;
    }
    List<Head.Queued> jobs = windows.jobs();
    List<Write> held = new ArrayList<>();
    long room = windows.roomForBaselines();
    int size = 0;
    while (!ordered.isEmpty() && size < EVENTS_PER_BATCH) {
      Write write = ordered.element();
      if (!write.isOver() && !hasPriors(write)) {
        break;
      }
      ordered.remove();
      if (write.isOver()) {
        continue;
      }
      if (isHeld(write, jobs)) {
        held.add(write);
        continue;
      } else if (write.mostCarried() > room) {
        write.promise.tryFail(OVERFLOW);
        continue;
      }
      room -= write.mostCarried();
      taken.add(write);
      size += write.size();
      if (write.edits.stream().anyMatch(Edit.Job.class::isInstance)) {
        break; // Likes behind it must see it in the ledger first.
      }
    }
    Lists.reverse(held).forEach(ordered::addFirst);
    return size;
  }

  private static boolean isHeld(Write write, List<Head.Queued> jobs) {
    for (Head.Queued queued : jobs) {
      for (int i = 0; i < write.pairings.size(); i++) {
        Write.Pairing pairing = write.pairings.get(i);
        if (pairing != null && queued.job().holds(write.events.get(i).content(), pairing.user())) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean hasPriors(Write write) {
    return write.priors != null ? write.priors.era() == windows.era() : !needsPriors(write);
  }

  private boolean needsPriors(Write write) {
    for (Event event : write.events) {
      if (event instanceof Event.Wish || isCountedOnce(event)) {
        return true;
      }
    }
    return false;
  }

  private Write.@Nullable Pairing pairing(Write write, int index, Secret secret) {
    Event event = write.events.get(index);
    if (event instanceof Event.Wish wish) {
      return new Write.Pairing(secret.pair(wish.content(), wish.user(), wish.kind()), wish.user());
    }
    if (!isCountedOnce(event)) {
      return null;
    }
    // The control character keeps the hash apart from every user's id.
    String alias = '\1' + Long.toUnsignedString(write.viewerField(index), Character.MAX_RADIX);
    return new Write.Pairing(secret.pair(event.content(), alias, Like.VIEWED), alias);
  }

  private boolean isCountedOnce(Event event) {
    return space.cooldown() instanceof Cooldown.Once
        && event instanceof Event.View view
        && view.viewer() != null;
  }
}
