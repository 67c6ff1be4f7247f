package dev.tally.imports;

/** What a file holds. */
public enum ImportType {
  LIKES,
  VIEWS,
  COUNTS
}
