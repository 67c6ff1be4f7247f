package dev.tally.imports.formats;

import com.google.common.base.Ascii;
import dev.tally.imports.input.BadLine;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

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

  /** The first few different cells, for people. */
  public static String list(Collection<String> values, int most) {
    List<String> some = values.stream().distinct().limit(most + 1L).toList();
    return some.stream()
            .limit(most)
            .map(value -> BadLine.quote(Ascii.truncate(value.replace(LIST, ""), 40, "...")))
            .collect(Collectors.joining(", "))
        + (some.size() > most ? ", ..." : "");
  }

  /** Whether a cell is a number, a time or a path, which a header seldom has. */
  public static boolean isValue(String cell) {
    return cell.startsWith("/")
        || (!cell.isEmpty()
            && Character.isDigit(cell.charAt(0))
            && (cell.length() == 1 || !Character.isLetter(cell.charAt(1))));
  }
}
