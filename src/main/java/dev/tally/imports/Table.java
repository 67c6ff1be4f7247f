package dev.tally.imports;

/** A file's rows. Lines that are no rows go to the summary. */
sealed interface Table extends Lookahead.Source<TableRow> permits DelimitedTable, JsonTable {
  /** The format and the columns, for people. */
  String description();

  /** What the file calls {@code column}; empty if it does not say. */
  String heading(Column column);
}
