package dev.tally.admin;

import static io.vertx.core.Future.failedFuture;

import dev.tally.counter.CounterClient;
import dev.tally.counter.Counters;
import dev.tally.counter.FlushPause;
import dev.tally.counter.SpaceCounter;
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
final class Snapshot {
  static final int PAGE = 2000;

  private final CounterClient client;
  private final SpaceCounter counter;
  private final FlushPause lease;

  private Snapshot(CounterClient client, SpaceCounter counter, FlushPause lease) {
    this.client = client;
    this.counter = counter;
    this.lease = lease;
  }

  static Future<List<String>> spaces(CounterClient client) {
    return client.send(Counters::storedSpaces);
  }

  /** Flushes the space, and holds it for the reader. Fails if its rows changed after all. */
  static Future<Void> read(
      Vertx vertx, CounterClient client, String space, Function<Snapshot, Future<Void>> reader) {
    return client
        .send(
            counters ->
                counters
                    .ofStored(space, false)
                    .compose(
                        counter ->
                            counter.lease().map(lease -> new Snapshot(client, counter, lease))))
        .compose(snapshot -> snapshot.hold(vertx, reader));
  }

  private Future<Void> hold(Vertx vertx, Function<Snapshot, Future<Void>> reader) {
    // A renewal that fails is not the end: the release tells whether any harm came of it.
    long renewals =
        vertx.setPeriodic(FlushPause.RENEW_MILLIS, id -> client.send(all -> lease.renew()));
    return Future.succeededFuture(this)
        .compose(reader)
        .transform(
            read -> {
              vertx.cancelTimer(renewals);
              Future<Void> released = client.send(all -> lease.release());
              return read.succeeded()
                  ? released
                  : released.transform(any -> failedFuture(read.cause()));
            });
  }

  String space() {
    return counter.space().name();
  }

  Head head() {
    return lease.head();
  }

  /** The rows after a key. Fewer than {@link #PAGE} are the last. */
  Future<List<Row>> page(Indexes.Table table, @Nullable RowKey after) {
    return client.send(all -> counter.indexes().all(space(), table, after, PAGE));
  }

  Future<List<Indexes.Likers>> likers(String first, String last) {
    return client.send(all -> counter.indexes().likers(space(), first, last));
  }
}
