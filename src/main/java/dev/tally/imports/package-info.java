/**
 * Reads tables and access logs, and sends them to a running service exactly once.
 *
 * <p>{@link dev.tally.imports.Import} is the way in. Bytes become lines in {@code input}, cells in
 * {@code formats} and the rows that count in {@code columns}. Here they become items, which {@code
 * Upload} sends. The input is read once, so a pipe works too; the command may give a file a dry run
 * first. Counts and dated views pass through temporary files. Memory is bounded, but for the hashes
 * that {@code LikeRows} and {@code Ties} keep of deleted likes and of votes.
 */
package dev.tally.imports;
