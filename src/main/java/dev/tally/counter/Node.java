package dev.tally.counter;

import java.time.InstantSource;
import java.util.random.RandomGenerator;

/** What the counters of all spaces on one node share. */
record Node(
    Store store,
    Indexes indexes,
    Loop loop,
    InstantSource clock,
    RandomGenerator random,
    Deadlines deadlines,
    Backlog backlog,
    Metrics metrics) {}
