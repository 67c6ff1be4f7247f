package dev.tally.counter.node;

import dev.tally.async.Deadlines;
import dev.tally.async.Loop;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Rows;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** What the counters of all spaces on one node share. */
public record Node(
    Store store,
    Indexes indexes,
    Loop loop,
    InstantSource clock,
    RandomGenerator random,
    Deadlines deadlines,
    Limits limits,
    Admission admission,
    Metrics metrics) {
  /**
   * A subject's stored total, and its days from one to another. In this order, no day slips from
   * one to the other unseen.
   */
  public Future<Rows> countsOf(String space, Subject subject, int from, int to) {
    return store
        .get(space, List.of(RowKey.Count.total(subject)))
        .compose(
            total ->
                indexes
                    .days(space, subject, from, to)
                    .map(days -> new Rows(Stream.concat(total.stream(), days.stream()).toList())));
  }
}
