package dev.tally.counter.node;

import dev.tally.journal.Journal;
import dev.tally.store.Indexes;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/** An open journal and store: SQLite, or Redis and MongoDB. */
public record Stores(
    Function<String, Journal> journals, Store store, Indexes indexes, Supplier<Future<?>> closer) {}
