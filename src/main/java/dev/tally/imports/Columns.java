package dev.tally.imports;

import static java.util.stream.Collectors.joining;

import dev.tally.model.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which column means what, from the header and {@code --columns}, or refuses to guess. */
final class Columns {
  private static final String NONE = "-";

  private final ImportType subject;
  private final SpaceRules space;
  private final HeaderNames names;
  private final Map<Column, Integer> byPlace = new HashMap<>();
  private final Map<Column, String> byName = new HashMap<>();
  private final int placesGiven;

  Columns(ImportOptions options, SpaceRules space) {
    this.subject = options.subject();
    this.space = space;
    names = new HeaderNames(subject, space);
    List<String> given = options.columns();
    for (int i = 0; i < given.size(); i++) {
      String[] parts = given.get(i).split("=", 2);
      String name = parts[0].strip();
      if (name.equals(NONE) || name.isEmpty()) {
        continue;
      }
      Column column = called(name);
      if (byPlace.containsKey(column) || byName.containsKey(column)) {
        throw Problem.invalid("--columns names " + column.name() + " twice");
      } else if (parts.length == 2) {
        byName.put(column, parts[1].strip());
      } else {
        byPlace.put(column, i);
      }
    }
    if (!byPlace.isEmpty() && !byName.isEmpty()) {
      throw Problem.invalid("--columns takes places (user,content) or names (user=uid), not both");
    }
    placesGiven = byPlace.isEmpty() ? 0 : Collections.max(byPlace.values()) + 1;
  }

  /** How many cells a row needs for {@code --columns}; 0 if that gave no places. */
  int placesGiven() {
    return placesGiven;
  }

  /** How much {@code cells} look like a header; 0 if not at all. */
  int recognised(List<String> cells) {
    return names.recognised(cells)
        + (int) byName.values().stream().filter(name -> place(name, cells) >= 0).count();
  }

  /** Each column's place in a row. Without a header, {@code header} is empty. */
  Map<Column, Integer> places(List<String> header) {
    Map<Column, Integer> places = placesGiven > 0 ? new HashMap<>(byPlace) : fromNames(header);
    require(Column.CONTENT, places.containsKey(Column.CONTENT), header);
    if (subject == ImportType.LIKES) {
      require(Column.USER, places.containsKey(Column.USER), header);
    } else if (subject == ImportType.COUNTS) {
      boolean any = places.keySet().stream().anyMatch(c -> c.isCount() || c.equals(Column.TAGS));
      require(Column.VIEWS, any, header);
    } else if (byName.isEmpty()
        && placesGiven == 0
        && !places.containsKey(Column.USER)
        && !places.containsKey(Column.IP)
        && header.stream().anyMatch(HeaderNames::isViews)) {
      throw Problem.invalid(
          "the table has a column of view counts, which 'import counts' reads; to take each row"
              + " as one view, pass --columns content=NAME");
    }
    Map<Column, Integer> inOrder = new LinkedHashMap<>();
    places.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(entry -> inOrder.put(entry.getKey(), entry.getValue()));
    return inOrder;
  }

  /** The meaning of a JSON key that the first lines did not have. */
  @Nullable Column late(String key, Set<Column> taken) {
    return names.columns().stream()
        .filter(column -> placesGiven == 0 && !taken.contains(column))
        .filter(column -> !byName.containsKey(column))
        .filter(column -> !names.best(column, List.of(key)).isEmpty())
        .findFirst()
        .orElse(null);
  }

  /** A value of {@code --columns} to show in a message. */
  String example() {
    return switch (subject) {
      case LIKES -> "user,content,-,time";
      case VIEWS -> "content,user,-,time";
      case COUNTS -> "content,-,views,likes";
    };
  }

  static String describe(Map<Column, Integer> places, List<String> header) {
    List<String> used = new ArrayList<>();
    places.forEach(
        (column, i) ->
            used.add(
                column.name()
                    + " = "
                    + (i < header.size() ? BadLine.quote(header.get(i)) : "column " + (i + 1))));
    List<String> unused = new ArrayList<>(header);
    places.values().stream().filter(i -> i < header.size()).forEach(i -> unused.set(i, ""));
    unused.removeIf(String::isEmpty);
    return String.join(", ", used) + (unused.isEmpty() ? "" : "; not read: " + list(unused));
  }

  private Map<Column, Integer> fromNames(List<String> header) {
    Map<Column, Integer> places = new HashMap<>();
    List<String> free = new ArrayList<>(header);
    byName.forEach(
        (column, name) -> {
          if (!name.equals(NONE)) {
            int place = place(name, header);
            if (place < 0) {
              throw Problem.invalid(
                  "--columns names " + BadLine.quote(name) + ", but the file has " + list(header));
            }
            places.put(column, place);
            free.set(place, "");
          }
        });
    for (Column column : names.columns()) {
      boolean declined = column.equals(Column.DATE) && byName.containsKey(Column.TIME);
      List<Integer> best = names.best(column, free);
      if (best.isEmpty() || byName.containsKey(column) || declined) {
        continue;
      }
      List<String> rivals = new ArrayList<>(best.stream().map(free::get).toList());
      // In a table of posts, either the id or the slug may be what the site sends.
      if (subject == ImportType.COUNTS && !space.urlIds() && HeaderNames.isPath(rivals.get(0))) {
        free.stream().filter(name -> HeaderNames.words(name).equals("id")).forEach(rivals::add);
      }
      if (rivals.size() > 1) {
        throw Problem.invalid(
            "the %s could be any of the columns %s; choose with --columns %s"
                .formatted(
                    column.name(),
                    list(rivals),
                    BadLine.quote(column.name() + "=" + rivals.get(0))));
      }
      places.put(column, best.get(0));
      free.set(best.get(0), "");
    }
    return places;
  }

  private void require(Column column, boolean present, List<String> header) {
    if (present) {
      return;
    }
    String what = column.equals(Column.VIEWS) ? "views, likes or tags" : column.name();
    throw Problem.invalid(
        placesGiven > 0
            ? "--columns must include " + what + ", as in --columns " + example()
            : "no column for %s among %s; name it with --columns %s=NAME"
                .formatted(what, list(header), column.name()));
  }

  private Column called(String name) {
    String wanted = subject == ImportType.COUNTS && name.equals("time") ? "date" : name;
    return names.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.invalid(
                    "--columns has %s, but knows only %s, and - to pass over a column"
                        .formatted(
                            BadLine.quote(name),
                            names.columns().stream().map(Column::name).collect(joining(", ")))));
  }

  private static int place(String name, List<String> header) {
    int exact = header.indexOf(name);
    String words = HeaderNames.words(name);
    return exact >= 0 || words.isEmpty()
        ? exact
        : header.stream().map(HeaderNames::words).toList().indexOf(words);
  }

  private static String list(List<String> names) {
    return names.stream().limit(20).map(BadLine::quote).collect(joining(", "))
        + (names.size() > 20 ? ", ..." : "");
  }
}
