package dev.tally.imports;

import java.util.Map;

/** The cells that mean something, in the file's order. {@code ended} is as in {@link Line}. */
record TableRow(long line, Map<Column, String> cells, boolean ended) {
  /** The cell, which is empty if the table has no such column. */
  String get(Column column) {
    return cells.getOrDefault(column, "");
  }

  /** A cell that is sent as it stands, and so must have been decoded without loss. */
  String text(Column column) {
    String text = get(column);
    if (text.indexOf(Line.UNDECODABLE) >= 0) {
      throw BadLine.undecodable(text);
    }
    return text;
  }

  String required(Column column) {
    String text = text(column);
    if (text.isEmpty()) {
      throw new BadLine("no " + column.name(), "");
    }
    return text;
  }

  /** The date and the time of day, which some tables keep apart. */
  String moment() {
    String date = get(Column.DATE);
    String time = get(Column.TIME);
    if (time.isEmpty()) {
      return date;
    }
    int colon = time.indexOf(':');
    return !date.isEmpty() && (colon == 1 || colon == 2) ? date + " " + time : time;
  }

  int weight() {
    return cells.values().stream().mapToInt(String::length).sum();
  }
}
