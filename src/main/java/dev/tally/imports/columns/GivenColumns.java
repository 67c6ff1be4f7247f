package dev.tally.imports.columns;

import com.google.common.base.Splitter;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.formats.Expected;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.SpaceRules;
import dev.tally.model.Choice;
import dev.tally.model.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code --columns} says, in order or by name. */
public final class GivenColumns implements Expected {
  static final String NONE = "-";
  private static final String IGNORE = "ignore";

  private static final List<String> SCORE_NAMES = List.of("rating", "vote", "weight");

  final HeaderNames names;

  /** Null unless {@code --kind} names a choice. */
  final @Nullable Scores scores;

  /** The header or the number of each column, or {@link #NONE}. The last word on it holds. */
  final Map<Column, String> sources = new LinkedHashMap<>();

  final List<String> ignored = new ArrayList<>();
  final Map<Column, Integer> order = new HashMap<>();

  public GivenColumns(ImportOptions options, SpaceRules space) {
    Choice choice = space.choice(options.kind());
    names = new HeaderNames(options.type(), space, choice);
    scores = choice == null ? null : new Scores(choice);
    for (String flag : options.columns()) {
      List<String> words = Splitter.on(',').trimResults().splitToList(flag);
      for (int i = 0; i < words.size(); i++) {
        String[] parts = words.get(i).split("\\s*+=\\s*+", 2);
        if (parts.length == 2 && parts[0].equals(IGNORE)) {
          ignored.add(parts[1]);
        } else if (parts.length == 2) {
          sources.put(called(parts[0], options), parts[1]);
        } else if (!parts[0].equals(NONE)
            && !parts[0].isEmpty()
            && order.put(called(parts[0], options), i) != null) {
          throw Problem.invalid("--columns names " + parts[0] + " twice");
        }
      }
    }
  }

  @Override
  public int placesGiven() {
    return order.isEmpty() ? 0 : Collections.max(order.values()) + 1;
  }

  @Override
  public int recognised(List<String> cells) {
    List<String> words = cells.stream().map(HeaderNames::words).toList();
    return names.recognised(cells)
        + (int)
            sources.values().stream()
                .map(HeaderNames::words)
                .filter(name -> !name.isEmpty() && !Cells.isValue(name) && words.contains(name))
                .count();
  }

  private Column called(String name, ImportOptions options) {
    ImportType type = options.type();
    boolean score =
        type == ImportType.LIKES && (name.equals("score") || SCORE_NAMES.contains(name));
    if (score && scores == null) {
      throw Problem.invalid(
          "--columns has %s, which needs --kind with the name of a choice of %s; - passes over a column"
              .formatted(name, options.theSpace()));
    }
    String wanted =
        score ? "score" : type == ImportType.COUNTS && name.equals("time") ? "date" : name;
    return names.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.invalid(
                    "--columns has %s, but knows only %s, and - to pass over a column; to name one, write content=HEADER"
                        .formatted(
                            BadLine.quote(name),
                            names.columns().stream()
                                .map(Column::name)
                                .collect(Collectors.joining(", ")))));
  }
}
