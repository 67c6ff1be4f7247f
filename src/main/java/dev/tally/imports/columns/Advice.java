package dev.tally.imports.columns;

import dev.tally.imports.formats.Table;
import dev.tally.imports.input.BadLine;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a stop says to do. It offers flags to paste only if they leave no question open. */
final class Advice {
  private final List<String> meanings = new ArrayList<>();
  private final List<String> columns = new ArrayList<>();
  private final List<String> flags = new ArrayList<>();
  private final List<String> questions = new ArrayList<>();

  /** Begins with what the columns need, which every way of reading the rows shares. */
  Advice(Columns found, Sample sample) {
    String any = sample.table().shape() == Table.Shape.UNNAMED ? "NUMBER" : "NAME";
    found
        .doubts()
        .forEach(
            (column, doubt) -> {
              String word = column.name() + "=";
              List<Integer> places = doubt.places();
              if (places.isEmpty()) {
                ask("Say which column is the " + column.name(), "--columns", List.of(word + any));
              } else if (places.size() > 1) {
                ask(
                    "Say which column is the " + column.name(),
                    "--columns",
                    places.stream().map(i -> word + sample.flagName(i)).toList());
              } else if (places.get(0) == Columns.NONE) {
                column("do without the " + column.name(), word + GivenColumns.NONE);
              } else {
                String name = sample.flagName(places.get(0));
                column(
                    "read the column %s as the %s".formatted(BadLine.quote(name), column.name()),
                    word + name);
              }
            });
  }

  /** {@code word} is one of {@code --columns}, and replaces an earlier one for that column. */
  Advice column(String meaning, String word) {
    String column = word.substring(0, word.indexOf('=') + 1);
    columns.removeIf(earlier -> earlier.startsWith(column) && !column.equals("ignore="));
    columns.add(word);
    meanings.add(meaning);
    return this;
  }

  Advice flag(String meaning, String flag, List<String> values) {
    values.forEach(value -> flags.add(" " + flag + " " + BadLine.forShell(value)));
    meanings.add(meaning);
    return this;
  }

  void ask(String question, String flag, List<String> answers) {
    questions.add(
        answers.stream()
            .limit(5)
            .map(answer -> flag + " " + BadLine.forShell(answer))
            .collect(
                Collectors.joining(" or ", question + ": ", answers.size() > 5 ? " ..." : "")));
  }

  boolean isWhole() {
    return questions.isEmpty();
  }

  /** The questions, and then the offer. */
  String text() {
    return Stream.concat(
            questions.stream(),
            Stream.of(
                    (isWhole() ? "To %s, add:%s" : "To %s, it also needs:%s")
                        .formatted(meaning(), flags()))
                .filter(offer -> !meanings.isEmpty()))
        .collect(Collectors.joining("\n"));
  }

  /** As a way out that the file itself does not suggest. */
  String otherwise() {
    return "Or, to %s:%s".formatted(meaning(), flags());
  }

  private String meaning() {
    return meanings.stream()
        .filter(text -> !text.isEmpty())
        .distinct()
        .collect(Collectors.joining(" and "));
  }

  private String flags() {
    return String.join("", flags)
        + (columns.isEmpty() ? "" : " --columns " + BadLine.forShell(String.join(",", columns)));
  }
}
