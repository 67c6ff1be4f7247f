package dev.tally.counter;

import io.vertx.core.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/** An open journal and store: SQLite, or Redis and MongoDB. */
public record Stores(
    Function<String, Journal> journals, Store store, Indexes indexes, Supplier<Future<?>> closer) {}
