package dev.tally.imports.formats;

import java.util.List;

/** A row as the file has it. {@code ended} is as in {@link Line}. */
public record Cells(long line, List<String> values, boolean ended) {
  /** Begins the text of a JSON list, which may be tags but never an id. */
  public static final String LIST = "\u001e";

  public String get(int place) {
    return place < values.size() ? values.get(place) : "";
  }

  public int chars() {
    int chars = values.size();
    for (String cell : values) {
      chars += cell.length();
    }
    return chars;
  }

  /** Whether a cell is a number, a time or a path, which a header seldom has. */
  public static boolean isValue(String cell) {
    return cell.startsWith("/")
        || (!cell.isEmpty()
            && Character.isDigit(cell.charAt(0))
            && (cell.length() == 1 || !Character.isLetter(cell.charAt(1))));
  }
}
