package dev.tally.imports.columns;

import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.Numbers;
import dev.tally.model.Choice;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks the kind of a choice that a vote or a rating stands for. */
public final class Scores {
  private static final int MAX_REMEMBERED = 1000;

  private final Choice choice;
  private final Map<String, String> known = new HashMap<>();

  private boolean signed;

  /** Whether the column says yes or no, which many databases write as 1 and 0. */
  private boolean flag;

  public Scores(Choice choice) {
    this.choice = choice;
  }

  /** The kind with this name, or the only one with this weight. */
  public String kind(String cell) {
    String kind = known.get(cell);
    if (kind != null) {
      return kind;
    }
    List<String> kinds = kinds(cell);
    if (kinds.size() != 1) {
      throw fault(cell);
    }
    if (known.size() < MAX_REMEMBERED) {
      known.put(cell, kinds.get(0));
    }
    return kinds.get(0);
  }

  /** Stops a table of another scale, whose one-star ratings would else go in as up votes. */
  public void refuseOtherScale(AcceptedRows rows) {
    List<String> cells =
        rows.sample().stream()
            .map(row -> row.get(Column.SCORE))
            .filter(cell -> !cell.isEmpty())
            .toList();
    List<String> unfit = learn(rows.heading(Column.SCORE), cells).misfits(cells);
    if (unfit.size() * 2 > cells.size()) {
      throw rows.stop(
          "most scores do not fit the choice; " + fault(unfit.get(0)).getMessage(),
          "Name another choice with --kind, or leave those rows out with --where.");
    }
  }

  /** Learns from a column what its 0 means. */
  Scores learn(String header, List<String> cells) {
    flag = Words.is("vote-flag", HeaderNames.words(header));
    signed =
        cells.stream()
            .anyMatch(
                cell ->
                    Numbers.readings(cell).stream().anyMatch(number -> number.signum() < 0)
                        && fits(cell));
    return this;
  }

  /** The cells that pick no kind and take no vote back. */
  List<String> misfits(List<String> cells) {
    return cells.stream()
        .filter(cell -> !cell.isEmpty() && !fits(cell) && !takesBack(cell))
        .toList();
  }

  /** Whether a cell says that the user has no vote, as 0 does between 1 and -1. */
  public boolean takesBack(String cell) {
    return !known.containsKey(cell)
        && (cell.matches("(?i)unliked?") || (signed && Truth.plain(cell).equals("0")))
        && kinds(cell).isEmpty();
  }

  public Set<String> kinds() {
    return choice.weights().keySet();
  }

  boolean fits(String cell) {
    return kinds(cell).size() == 1;
  }

  private BadLine fault(String cell) {
    List<String> kinds = kinds(cell);
    String weights =
        choice.weights().values().stream()
            .distinct()
            .map(String::valueOf)
            .collect(Collectors.joining(", "));
    return new BadLine(
        kinds.isEmpty()
            ? "no kind of %s has this name or weight (its weights are %s)"
                .formatted(choice.name(), weights)
            : "the kinds %s weigh the same, so a row must name its kind"
                .formatted(String.join(", ", kinds)),
        cell);
  }

  private List<String> kinds(String cell) {
    String text = Normalizer.normalize(cell, Normalizer.Form.NFKC).strip();
    if (choice.weights().containsKey(text)) {
      return List.of(text);
    }
    List<String> named = choice.weights().keySet().stream().filter(text::equalsIgnoreCase).toList();
    BigDecimal weight = weight(flag && Truth.plain(text).equals("0") ? "false" : text);
    return !named.isEmpty() || weight == null
        ? named
        : choice.weights().entrySet().stream()
            .filter(kind -> weight.compareTo(BigDecimal.valueOf(kind.getValue())) == 0)
            .map(Map.Entry::getKey)
            .toList();
  }

  private static @Nullable BigDecimal weight(String text) {
    List<BigDecimal> numbers = Numbers.readings(text);
    if (numbers.size() == 1) {
      return numbers.get(0);
    }
    // An unlike takes a vote back, and is no vote against.
    Boolean up = text.toLowerCase(Locale.ROOT).startsWith("unlike") ? null : Truth.of(text);
    return up == null ? null : BigDecimal.valueOf(up ? 1 : -1);
  }
}
