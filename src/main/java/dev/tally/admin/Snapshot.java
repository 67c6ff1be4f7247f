package dev.tally.admin;

import static io.vertx.core.Future.failedFuture;

import dev.tally.command.BackupCommand;
import dev.tally.command.CounterClient;
import dev.tally.counter.FlushPause;
import dev.tally.counter.node.Limits;
import dev.tally.model.RowKey;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One space's rows while a lease keeps them still. It is used on the client's context. */
record Snapshot(CounterClient client, String space, Head head) {
  /** Fewer in a small heap, since a row may be large. */
  static final int PAGE = Limits.forHeap(Runtime.getRuntime().maxMemory()).perPage(8192, 2000);

  /** Flushes the space, and holds it for the reader. Fails if its rows changed after all. */
  static Future<Void> read(
      Vertx vertx, CounterClient client, String space, Function<Snapshot, Future<Void>> reader) {
    return client
        .send(new BackupCommand.Pause(space))
        .compose(
            lease -> {
              // A renewal that fails is not the end: the release tells whether any harm came of it.
              long renewals =
                  vertx.setPeriodic(
                      FlushPause.RENEW_MILLIS,
                      id -> client.send(new BackupCommand.Renew(space, lease)));
              return Future.succeededFuture(new Snapshot(client, space, lease.head()))
                  .compose(reader)
                  .transform(
                      read -> {
                        vertx.cancelTimer(renewals);
                        Future<Void> released = client.send(new BackupCommand.Resume(space, lease));
                        return read.succeeded()
                            ? released
                            : released.transform(any -> failedFuture(read.cause()));
                      });
            });
  }

  /** The rows after a key. Fewer than {@link #PAGE} are the last. */
  Future<List<Row>> page(Indexes.Table table, @Nullable RowKey after) {
    return client.send(new BackupCommand.ReadRows(space, table, after, PAGE));
  }

  Future<List<Indexes.Likers>> likers(String first, String last) {
    return client.send(new BackupCommand.CountLikers(space, first, last));
  }
}
