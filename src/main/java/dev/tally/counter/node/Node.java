package dev.tally.counter.node;

import dev.tally.async.Deadlines;
import dev.tally.async.Loop;
import dev.tally.store.Indexes;
import dev.tally.store.Store;
import java.time.InstantSource;
import java.util.random.RandomGenerator;

/** What the counters of all spaces on one node share. */
public record Node(
    Store store,
    Indexes indexes,
    Loop loop,
    InstantSource clock,
    RandomGenerator random,
    Deadlines deadlines,
    Admission admission,
    Metrics metrics) {}
