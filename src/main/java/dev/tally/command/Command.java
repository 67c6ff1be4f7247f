package dev.tally.command;

import dev.tally.counter.Counters;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Space;
import dev.tally.query.Rankings;
import dev.tally.spaces.SpaceCatalog;
import io.vertx.core.Future;

/**
 * What the counter verticle can be asked. Neither a command nor its result changes once it is sent.
 */
public sealed interface Command<R>
    permits WriteCommand, ReadCommand, BackupCommand, NoteCommand, SpaceCommand {
  /** What commands work on. Only the counter verticle's thread touches it. */
  record Target(Counters counters, SpaceCatalog catalog, Rankings rankings) {
    SpaceCounter of(Space space) {
      SpaceCounter counter = counters.of(space);
      counter.requireIdsOf(space);
      return counter;
    }

    /** Also a space that is no longer declared. */
    Future<SpaceCounter> stored(String space) {
      return counters.ofStored(catalog.idOf(space), false);
    }

    /** Its name in the store. */
    String storedName(String space) {
      return catalog.idOf(space).stored();
    }
  }

  Future<R> run(Target target);
}
