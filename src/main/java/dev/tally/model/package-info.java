/** Ids, events and counts, and the rules for them, in plain Java. */
package dev.tally.model;
