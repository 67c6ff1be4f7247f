/** Answers that are read from the indexes of the store: rankings, lists, days and changes. */
package dev.tally.query;
