package dev.tally.admin;

import static io.vertx.core.Future.failedFuture;

import dev.tally.counter.Counter;
import dev.tally.counter.Counters;
import dev.tally.counter.Courier;
import dev.tally.counter.Head;
import dev.tally.counter.Indexes;
import dev.tally.counter.Lease;
import dev.tally.model.Row;
import dev.tally.model.RowKey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One space's rows while a lease keeps them still. It is used on the courier's context. */
final class Snapshot {
  static final int PAGE = 2000;

  private final Courier courier;
  private final Counter counter;
  private final Lease lease;

  private Snapshot(Courier courier, Counter counter, Lease lease) {
    this.courier = courier;
    this.counter = counter;
    this.lease = lease;
  }

  static Future<List<String>> spaces(Courier courier) {
    return courier.send(Counters::storedSpaces);
  }

  /** Flushes the space, and holds it for the reader. Fails if its rows changed after all. */
  static Future<Void> read(
      Vertx vertx, Courier courier, String space, Function<Snapshot, Future<Void>> reader) {
    return courier
        .send(
            counters ->
                counters
                    .ofStored(space, false)
                    .compose(
                        counter ->
                            counter.lease().map(lease -> new Snapshot(courier, counter, lease))))
        .compose(snapshot -> snapshot.hold(vertx, reader));
  }

  private Future<Void> hold(Vertx vertx, Function<Snapshot, Future<Void>> reader) {
    // A renewal that fails is not the end: the release tells whether any harm came of it.
    long renewals = vertx.setPeriodic(Lease.RENEW_MILLIS, id -> courier.send(all -> lease.renew()));
    return Future.succeededFuture(this)
        .compose(reader)
        .transform(
            read -> {
              vertx.cancelTimer(renewals);
              Future<Void> released = courier.send(all -> lease.release());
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
    return courier.send(all -> counter.indexes().all(space(), table, after, PAGE));
  }

  Future<List<Indexes.Likers>> likers(String first, String last) {
    return courier.send(all -> counter.indexes().likers(space(), first, last));
  }
}
