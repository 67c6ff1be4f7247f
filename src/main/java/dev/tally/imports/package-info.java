/**
 * Reads tables and access logs, and sends them to a running service exactly once.
 *
 * <p>{@link dev.tally.imports.Import} is the way in. Bytes become {@code Lines}; lines become the
 * rows of a {@code Table}, or an {@code AccessLog}; those become items, which {@code Upload} sends.
 * Everything is one pass in bounded memory, so a pipe works as well as a file.
 */
package dev.tally.imports;
