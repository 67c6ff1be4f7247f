package dev.tally.imports;

/** What a file holds. */
public enum Subject {
  LIKES,
  VIEWS,
  COUNTS
}
