package dev.tally.imports.formats;

import java.util.List;

/** What a reader knows of the columns before it has found the header. */
public interface Expected {
  /** How many cells a row needs for {@code --columns}; 0 if that gave no order. */
  int placesGiven();

  /** How much {@code cells} look like a header; 0 if not at all. */
  int recognised(List<String> cells);
}
