/** Loops, deadlines and sequences of futures. It knows nothing of counting. */
package dev.tally.async;
