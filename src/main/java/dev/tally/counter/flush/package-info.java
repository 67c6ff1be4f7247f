/**
 * The way from the journal into the store: the flush, the jobs that it carries out, and recovery.
 */
package dev.tally.counter.flush;
