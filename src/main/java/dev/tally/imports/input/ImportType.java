package dev.tally.imports.input;

/** What a file holds. */
public enum ImportType {
  LIKES,
  VIEWS,
  COUNTS
}
