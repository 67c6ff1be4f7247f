package dev.tally.imports.columns;

import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.SpaceRules;
import dev.tally.model.Problem;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Leaves out the rows that {@code --where} or a plain flag of their own rules out. */
final class Filters {
  private static final Pattern CONDITION = Pattern.compile("(?s)([^=]+?)\\s*+(!?)=(.*+)");

  /** One column's conditions: a row has one of {@code wanted}, if any is, and none of the rest. */
  private record Condition(
      Function<TableRow, List<String>> spellings,
      Set<String> wanted,
      Set<String> unwanted,
      String reason) {}

  private final Sample sample;
  private final Map<String, Condition> conditions = new LinkedHashMap<>();
  private final Map<Integer, String> flags = new LinkedHashMap<>();
  private final Set<Integer> named = new HashSet<>();
  private final Set<Column> roles = new HashSet<>();
  private final SpaceRules space;

  /** A product's own condition holds unless the user has one on that column. */
  Filters(
      List<String> where, Product product, Sample sample, Set<Column> columns, SpaceRules space) {
    this.space = space;
    this.sample = sample;
    where.forEach(text -> add(text, columns, "left out by --where"));
    for (String text : product.where()) {
      if (!named.contains(sample.place(text.substring(0, text.indexOf('='))))) {
        add(text, columns, "not a page view, which in " + product.name() + " is " + text);
      }
    }
  }

  private void add(String text, Set<Column> columns, String reason) {
    Matcher parts = CONDITION.matcher(text);
    if (!parts.matches()) {
      throw Problem.invalid(
          "--where must be NAME=VALUE or NAME!=VALUE, but is " + BadLine.quote(text));
    }
    String name = parts.group(1);
    int place = sample.place(name);
    String value = parts.group(3);
    Function<TableRow, List<String>> cell = row -> List.of(row.cells().get(place));
    if (name.equals(Column.HOST.name())) {
      cell = row -> List.of(Hosts.of(row));
      value = Hosts.site(value);
    } else if (place < 0) {
      Column column =
          columns.stream()
              .filter(any -> any.name().equals(name))
              .findFirst()
              .orElseThrow(() -> sample.lacks("--where", name));
      roles.add(column);
      cell = row -> spellings(row, column);
    } else {
      named.add(place);
    }
    conditions.putIfAbsent(name, new Condition(cell, new HashSet<>(), new HashSet<>(), reason));
    Condition condition = Objects.requireNonNull(conditions.get(name));
    (parts.group(2).isEmpty() ? condition.wanted : condition.unwanted).add(Truth.plain(value));
  }

  /** A condition may name a cell as the file has it, or as it is read. */
  private List<String> spellings(TableRow row, Column column) {
    if (!column.equals(Column.CONTENT)) {
      return List.of(row.get(column), column.equals(Column.IP) ? row.client() : row.get(column));
    }
    String target = row.content();
    boolean log = row.has(Column.REQUEST) || row.has(Column.STATUS) || row.has(Column.METHOD);
    String path = log && target.contains("?") ? target.substring(0, target.indexOf('?')) : target;
    return List.of(row.has(column) ? row.get(column) : target, target, path, id(target), id(path));
  }

  private String id(String content) {
    return Columns.isPath(content) ? space.idOf(content) : content;
  }

  /** Stops a condition on a column that is not read, whose cells would all seem empty. */
  void refuseUnread(Columns columns) {
    for (Column column : roles) {
      if (!columns.has(column) && !column.equals(Column.CONTENT)) {
        throw sample.lacks("--where", column.name());
      }
    }
  }

  /** The places that a condition names. */
  Set<Integer> named() {
    return named;
  }

  boolean nameHosts() {
    return conditions.containsKey(Column.HOST.name());
  }

  boolean chooseHosts() {
    Condition host = conditions.get(Column.HOST.name());
    return host != null && !host.wanted.isEmpty();
  }

  /** Heeds an unread column if it plainly rules rows out, as a time of deletion does. */
  boolean heed(int place, ImportType type) {
    String words = sample.words(place);
    // "event" may hold a name, and in a table of counts "spam" may hold a number.
    boolean plain =
        sample.is("flag", place)
            && (Truth.areAll(sample.values(place))
                || (!words.endsWith("event")
                    && (type != ImportType.COUNTS || sample.mostly(place, Times::looksLikeOne))))
            && !(type == ImportType.COUNTS && words.matches("dislike|downvote|unlike"));
    if (plain) {
      flags.put(place, "the column " + BadLine.quote(sample.name(place)) + " is set");
    }
    return plain;
  }

  /** The places that have a say in which rows count. */
  boolean heeds(int place) {
    return named.contains(place) || flags.containsKey(place);
  }

  boolean hasFlags() {
    return !flags.isEmpty();
  }

  /** Why a row was not asked for, or null if it was. */
  @Nullable String whyUnwanted(TableRow row) {
    for (Condition condition : conditions.values()) {
      List<String> cells = condition.spellings.apply(row).stream().map(Truth::plain).toList();
      if (cells.stream().anyMatch(condition.unwanted::contains)
          || !(condition.wanted.isEmpty() || cells.stream().anyMatch(condition.wanted::contains))) {
        return condition.reason;
      }
    }
    return null;
  }

  /** Which flag rules a row out, or null if none does. */
  @Nullable String whyFlagged(TableRow row) {
    for (Map.Entry<Integer, String> flag : flags.entrySet()) {
      if (Truth.isSet(row.cells().get(flag.getKey()))) {
        return flag.getValue();
      }
    }
    return null;
  }
}
