/**
 * The way of a write into the journal: it queues, joins a batch, and is answered once that has
 * landed.
 */
package dev.tally.counter.append;
