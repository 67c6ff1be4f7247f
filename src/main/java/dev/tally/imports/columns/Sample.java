package dev.tally.imports.columns;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.formats.Table;
import dev.tally.imports.input.BadLine;
import dev.tally.model.Problem;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's first rows: the evidence on its columns, and what a stop shows of them. */
record Sample(Table table, List<Cells> rows) {
  private static final int MAX_SHOWN = 60;

  String name(int place) {
    return table.header().get(place);
  }

  String words(int place) {
    return HeaderNames.words(name(place));
  }

  /** Whether a column's header is one of those that {@link Words} has under {@code key}. */
  boolean is(String key, int place) {
    return Words.is(key, words(place));
  }

  List<Integer> places() {
    return IntStream.range(0, table.header().size()).boxed().toList();
  }

  /** The column with this header, in any spelling, or with this number; -1 if there is none. */
  int place(String name) {
    List<String> header = table.header();
    Integer number = Ints.tryParse(name);
    if (header.contains(name) || (number != null && number > 0 && number <= header.size())) {
      return header.contains(name) ? header.indexOf(name) : Objects.requireNonNull(number) - 1;
    }
    String words = HeaderNames.words(name);
    return words.isEmpty() ? -1 : header.stream().map(HeaderNames::words).toList().indexOf(words);
  }

  /** What a flag calls a column: its number, if its header would be misread there. */
  String flagName(int place) {
    String name = name(place);
    return name.matches("[^,=!\\p{Cntrl}]{1,100}") && place(name) == place
        ? name
        : "" + (place + 1);
  }

  /** The cells that are not empty. */
  List<String> values(int place) {
    return filled(place).toList();
  }

  private Stream<String> filled(int place) {
    return rows.stream().map(row -> row.get(place)).filter(cell -> !cell.isEmpty());
  }

  /** Whether a column has values, and at least half of the first few pass the test. */
  boolean mostly(int place, Predicate<String> test) {
    List<String> values = filled(place).limit(40).toList();
    return !values.isEmpty() && values.stream().filter(test).count() * 2 >= values.size();
  }

  Problem lacks(String flag, String name) {
    return stop(
        flag + " names " + BadLine.quote(name) + ", which the file lacks", "Name one of those.");
  }

  /** A stop: the cause, the file's columns with some of their values, and the remedy. */
  Problem stop(String cause, String remedy) {
    StringBuilder text = new StringBuilder(cause).append(". The file's columns are:");
    List<Integer> filled =
        places().stream().filter(i -> rows.isEmpty() || !values(i).isEmpty()).toList();
    for (int place : filled.subList(0, Math.min(filled.size(), MAX_SHOWN))) {
      String name = BadLine.printable(Ascii.truncate(name(place), 60, "..."));
      text.append("\n  %-20s %s".formatted(name, Cells.list(values(place), 3)).stripTrailing());
    }
    return Problem.invalid(text + (filled.size() > MAX_SHOWN ? "\n  ...\n" : "\n") + remedy);
  }
}
