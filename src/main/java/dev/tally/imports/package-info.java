/**
 * Reads tables and access logs, and sends them to a running service exactly once.
 *
 * <p>{@link dev.tally.imports.Import} is the way in. Bytes become lines in {@code input}, cells in
 * {@code formats} and the rows that count in {@code columns}. Here they become items, which {@code
 * Upload} sends. Everything is one pass in bounded memory, so a pipe works as well as a file.
 */
package dev.tally.imports;
