/**
 * The counter of each space: it takes writes, reads live counts, and ties the packages below it
 * together.
 */
package dev.tally.counter;
