package dev.tally.command;

import static io.vertx.core.Future.failedFuture;

import dev.tally.counter.FlushPause;
import dev.tally.counter.SpaceRestore;
import dev.tally.model.Counts;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps of an export, a check and a restore. Their spaces need not be declared. */
public sealed interface BackupCommand<R> extends Command<R> {

  record Pause(String space) implements BackupCommand<FlushPause.Lease> {
    @Override
    public Future<FlushPause.Lease> run(Target target) {
      return target.stored(space).compose(counter -> counter.pause().acquire());
    }
  }

  record Renew(String space, FlushPause.Lease lease) implements BackupCommand<Void> {
    @Override
    public Future<Void> run(Target target) {
      return target.stored(space).compose(counter -> counter.pause().renew(lease));
    }
  }

  record Resume(String space, FlushPause.Lease lease) implements BackupCommand<Void> {
    @Override
    public Future<Void> run(Target target) {
      return target.stored(space).compose(counter -> counter.pause().release(lease));
    }
  }

  record ReadRows(String space, Indexes.Table table, @Nullable RowKey after, int limit)
      implements BackupCommand<List<Row>> {
    @Override
    public Future<List<Row>> run(Target target) {
      return target.counters().indexes().all(target.storedName(space), table, after, limit);
    }
  }

  record CountLikers(String space, String first, String last)
      implements BackupCommand<List<Indexes.Likers>> {
    @Override
    public Future<List<Indexes.Likers>> run(Target target) {
      return target.counters().indexes().likers(target.storedName(space), first, last);
    }
  }

  record IsEmpty(String space) implements BackupCommand<Boolean> {
    @Override
    public Future<Boolean> run(Target target) {
      return target.stored(space).compose(counter -> counter.restore().isEmpty());
    }
  }

  /**
   * @param hasRules whether the backup brings rules, which replace stored ones
   */
  record BeginRestore(String space, boolean urlIds, boolean hasRules, Head.Exported source)
      implements BackupCommand<SpaceRestore.Begun> {
    @Override
    public Future<SpaceRestore.Begun> run(Target target) {
      return target
          .counters()
          .ofStored(target.catalog().idOf(space), urlIds)
          .compose(
              counter ->
                  counter.space().urlIds() == urlIds
                          || source.upTo() == 0
                          || (hasRules && !target.catalog().isDeclared(space))
                      ? counter.restore().begin(source)
                      : failedFuture(
                          new Problem(
                              409,
                              "spaces."
                                  + space
                                  + ".ids must be "
                                  + (urlIds ? "url" : "exact")
                                  + ", as it was where the backup was made")));
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Handed over, never compared.
  record PutChunk(String space, Store.Chunk chunk, byte[] bytes) implements BackupCommand<Void> {
    @Override
    public Future<Void> run(Target target) {
      return target.counters().store().putChunk(target.storedName(space), chunk, bytes);
    }
  }

  record VerifyRestore(SpaceRestore.Begun begun, Counts totals) implements BackupCommand<Head> {
    @Override
    public Future<Head> run(Target target) {
      return target
          .counters()
          .ofStored(begun.space(), false)
          .compose(
              counter ->
                  counter
                      .restore()
                      .verify(begun)
                      .map(
                          head -> {
                            counter.restore().adopt(begun, totals);
                            return head;
                          }));
    }
  }

  record CommitRestore(SpaceRestore.Begun begun, Head.Pending rows, Counts totals)
      implements BackupCommand<Void> {
    @Override
    public Future<Void> run(Target target) {
      return target
          .counters()
          .ofStored(begun.space(), false)
          .compose(counter -> counter.restore().commit(begun, rows, totals));
    }
  }

  record IsRestored(SpaceRestore.Begun begun, Head.Pending rows) implements BackupCommand<Boolean> {
    @Override
    public Future<Boolean> run(Target target) {
      return target
          .counters()
          .ofStored(begun.space(), false)
          .compose(counter -> counter.restore().isServed(begun, rows));
    }
  }
}
