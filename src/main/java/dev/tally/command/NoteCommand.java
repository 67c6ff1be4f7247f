package dev.tally.command;

import dev.tally.model.Space;
import dev.tally.store.Head;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.List;

/** The commands of those who keep their state in the store's notes. */
public sealed interface NoteCommand<R> extends Command<R> {
  record Read(String prefix) implements NoteCommand<List<Store.Note>> {
    @Override
    public Future<List<Store.Note>> run(Target target) {
      return target.counters().store().notes(prefix);
    }
  }

  record Swap(Store.Note next) implements NoteCommand<Boolean> {
    @Override
    public Future<Boolean> run(Target target) {
      return target.counters().store().swapNote(next);
    }
  }

  /** Completes once the space's acknowledged events are in the store. */
  record FlushSpace(Space space) implements NoteCommand<Void> {
    @Override
    public Future<Void> run(Target target) {
      return target.of(space).flush(false);
    }
  }

  /** Tells which of the store's pasts a note speaks of. */
  record StoredHead(Space space) implements NoteCommand<Head> {
    @Override
    public Future<Head> run(Target target) {
      return target.of(space).head();
    }
  }
}
