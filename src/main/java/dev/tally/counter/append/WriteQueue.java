package dev.tally.counter.append;

import com.google.common.collect.Lists;
import dev.tally.counter.live.RowLoader;
import dev.tally.counter.live.Windows;
import dev.tally.model.Edit;
import dev.tally.model.Problem;
import dev.tally.store.Flush;
import dev.tally.store.Traits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes that wait for the journal. Plain views are always ready. The others keep their order while
 * their stored likes are looked up, and never hold up views.
 */
final class WriteQueue {
  private static final int EVENTS_PER_BATCH = 10_000;
  private static final Problem OVERFLOW =
      Problem.invalid(
          "a sum could overflow: all the baselines and counters of a space may add at most "
              + Edit.Baseline.MAX_CARRIED);

  private final Windows windows;
  private final RowLoader loader;
  private final Runnable wake;
  private final Deque<QueuedWrite> views = new ArrayDeque<>();
  private final Deque<QueuedWrite> ordered = new ArrayDeque<>();

  /**
   * @param wake told when a write has become ready
   */
  WriteQueue(Windows windows, RowLoader loader, Runnable wake) {
    this.windows = windows;
    this.loader = loader;
    this.wake = wake;
  }

  void add(QueuedWrite write) {
    long carried = write.mostCarried();
    if (carried > 0 && write.isUnordered() && carried > windows.roomForBaselines()) {
      write.promise().tryFail(OVERFLOW);
    } else {
      (write.isUnordered() ? views : ordered).add(write);
    }
  }

  /** Returns writes that the journal declined to the front. */
  void putBack(List<QueuedWrite> writes) {
    Lists.reverse(writes).forEach(write -> (write.isUnordered() ? views : ordered).addFirst(write));
  }

  /** Returns whether any writes are left. */
  boolean dropEnded() {
    views.removeIf(QueuedWrite::isOver);
    ordered.removeIf(QueuedWrite::isOver);
    return !views.isEmpty() || !ordered.isEmpty();
  }

  boolean hasFence() {
    return !ordered.isEmpty() && ordered.stream().anyMatch(queued -> queued.write().isFence());
  }

  void failAll(Problem problem) {
    List<QueuedWrite> all = Stream.concat(views.stream(), ordered.stream()).toList();
    views.clear();
    ordered.clear();
    all.forEach(write -> write.promise().tryFail(problem));
  }

  /** Starts the lookups that are missing, or were overtaken by a flush. */
  void lookUp(Traits traits) {
    if (!ordered.isEmpty()) {
      List.copyOf(ordered).forEach(write -> write.lookUp(traits, windows, loader, wake));
    }
  }

  /** The next batch. Writes that need a flush share none with others, since they are not kept. */
  List<QueuedWrite> take(Traits traits) {
    List<QueuedWrite> taken = new ArrayList<>();
    int size = ordered.isEmpty() ? 0 : takeOrdered(traits, taken);
    if (!taken.isEmpty() && taken.get(0).write().needsFlush()) {
      return taken;
    }
    for (int viewed = 0; !views.isEmpty() && (viewed == 0 || size + viewed < EVENTS_PER_BATCH); ) {
      QueuedWrite write = views.remove();
      if (!write.isOver()) {
        taken.add(write);
        viewed += write.weight();
      }
    }
    return taken;
  }

  private int takeOrdered(Traits traits, List<QueuedWrite> taken) {
    List<Flush.Queued> jobs = windows.jobs();
    List<QueuedWrite> held = new ArrayList<>();
    long room = windows.roomForBaselines();
    int size = 0;
    while (!ordered.isEmpty()
        && size < EVENTS_PER_BATCH
        && (ordered.element().isOver() || ordered.element().isReady(windows))) {
      QueuedWrite next = ordered.remove();
      Write write = next.write();
      if (next.isOver()) {
        continue;
      }
      // A move reads the likes as the windows have them, so no other may come before it.
      if (!taken.isEmpty()
          && (write.isMove() || taken.get(0).write().needsFlush() != write.needsFlush())) {
        ordered.addFirst(next);
        break;
      } else if (isHeld(next.hashes(traits), jobs)) {
        held.add(next);
      } else if (next.mostCarried() > room) {
        next.promise().tryFail(OVERFLOW);
      } else {
        room -= next.mostCarried();
        taken.add(next);
        size += next.weight();
        if (write.hasJob()) {
          break; // Likes behind it must find it among the jobs.
        }
      }
    }
    putBack(held);
    return size;
  }

  private static boolean isHeld(EventHashes hashes, List<Flush.Queued> jobs) {
    for (Flush.Queued queued : jobs) {
      for (EventHashes.Pairing pairing : hashes.pairings()) {
        if (pairing != null && queued.job().holds(pairing.content(), pairing.user())) {
          return true;
        }
      }
    }
    return false;
  }
}
