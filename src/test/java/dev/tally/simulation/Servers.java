package dev.tally.simulation;

import dev.tally.journal.MemoryJournal;
import dev.tally.model.Space;
import dev.tally.store.MemoryStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One space's journal and store, which all nodes share, and the history of what they were given.
 */
final class Servers {
  private record Snapshot(MemoryJournal journal, History.Point point, long life) {}

  final Space space;
  final MemoryStore store = new MemoryStore();

  /** Once the store has gone back, the history no longer says what should be true. */
  boolean judged = true;

  /** Those that a store got after it went back. */
  private final Map<Long, MemoryJournal> laterJournals = new HashMap<>();

  final History history;
  final Wire toJournal;
  final Wire toStore;
  MemoryJournal journal;

  /** Connections of an earlier life are broken. */
  int journalLife;

  long journalFullUntil;

  private final World world;
  private final int pageEntries;
  private final List<Snapshot> snapshots = new ArrayList<>();

  private Snapshot abandoned;
  private long life = 1;
  private long lives = 1;

  Servers(World world, Setup setup) {
    this.world = world;
    space = setup.space();
    history = new History(world, setup.space(), store);
    pageEntries = world.faults.contains(Fault.SHORT_PAGES) ? world.random.nextInt(1, 5) : 4096;
    journal = new MemoryJournal(pageEntries);
    toJournal = new Wire(world, setup.embedded() ? Long.MAX_VALUE : 2500);
    toStore = new Wire(world, 5000);
  }

  /** Tells one run of one server with one set of data from every other. */
  long life() {
    return life;
  }

  /** A store's first journal is named by its stamp. */
  MemoryJournal journal(long name) {
    return name == store.stamp().result()
        ? journal
        : laterJournals.computeIfAbsent(name, absent -> new MemoryJournal(pageEntries));
  }

  void appended() {
    if (world.faults.contains(Fault.ROLLBACK) && world.oneIn(3)) {
      snapshots.add(new Snapshot(journal.copy(), history.point(), life));
    }
  }

  void wipe() {
    abandoned = new Snapshot(journal, history.point(), life);
    journal = new MemoryJournal(pageEntries);
    snapshots.clear();
    life = ++lives;
    history.returnTo(History.Point.empty());
  }

  void rollBack() {
    if (snapshots.isEmpty()) {
      return;
    }
    abandoned = new Snapshot(journal, history.point(), life);
    int back = world.random.nextInt(Math.min(snapshots.size(), world.oneIn(2) ? 3 : 30));
    snapshots.subList(snapshots.size() - back, snapshots.size()).clear();
    Snapshot snapshot = snapshots.get(snapshots.size() - 1);
    journal = snapshot.journal().copy();
    life = ++lives;
    journalLife++;
    history.returnTo(snapshot.point());
  }

  void comeBack() {
    if (abandoned == null) {
      return;
    }
    Snapshot resumed = abandoned;
    abandoned = new Snapshot(journal, history.point(), life);
    snapshots.clear();
    journal = resumed.journal();
    life = resumed.life();
    journalLife++;
    history.resume(resumed.point());
  }
}
