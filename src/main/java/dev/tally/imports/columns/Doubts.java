package dev.tally.imports.columns;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportType;
import dev.tally.model.Choice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches the unread columns that may decide whether a row counts, or what it belongs to. Each is
 * watched to the file's end, since a sorted table shows its second type or host late.
 */
final class Doubts {
  private static final int MAX_VALUES = 20;
  private static final Pattern SORT =
      Pattern.compile(
          "(?!(.*_)?(device|browser|os|screen|referr?er|traffic|source|connection|mime|geo|address|location)_)"
              + "((.+_)?(type|status|kind|action|verb)(_id)?|state|event(_?name)?|model|(web)?site(_?id)?"
              + "|(is_?)?(active|valid|approved|enabled|hidden))");
  private static final Pattern SCORE =
      Pattern.compile(
          "(.+_)?(score|votes?|value|rating|direction|dir|weight|polarity|sentiment|flag|likes?|positive)");
  private static final Pattern PART = Pattern.compile("(comment|reply|answer)_?id");
  private static final Pattern COUNTS =
      Pattern.compile(
          "(?i)liked?|active|publish(ed)?|approved|(page_?)?view|ok|true|t|1|up(vote)?");

  private enum Sign {
    /** Rows of several sorts. */
    VARIES,
    /** Some rows are against. */
    AGAINST,
    /** Some rows are of a part of the content, such as a comment. */
    FILLED
  }

  /** {@code place} is -1 for the host, which may be part of the content. */
  private record Watch(int place, Sign sign, Multiset<String> seen) {}

  private final Sample sample;
  private final List<String> kinds;
  private final List<Choice> choices;
  private final List<Watch> watches = new ArrayList<>();

  /** {@code choices} are offered for a column of votes. */
  Doubts(Sample sample, List<String> kinds, List<Choice> choices) {
    this.choices = choices;
    this.sample = sample;
    this.kinds = kinds;
  }

  static boolean mayDecide(String name) {
    String words = HeaderNames.words(name);
    return SORT.matcher(words).matches() || SCORE.matcher(words).matches() || Filters.isFlag(words);
  }

  void watchHosts() {
    watches.add(new Watch(-1, Sign.VARIES, LinkedHashMultiset.create()));
  }

  void watch(int place, ImportType subject) {
    String words = HeaderNames.words(sample.name(place));
    boolean likes = subject == ImportType.LIKES;
    Sign sign = null;
    if (SORT.matcher(words).matches()
        || (likes
            && sample.mostly(place, cell -> Truth.isOfLiking(cell) || kinds.contains(cell)))) {
      sign = Sign.VARIES;
    } else if (likes && PART.matcher(words).matches()) {
      sign = Sign.FILLED;
    } else if (likes && (SCORE.matcher(words).matches() || isVotes(sample.values(place)))) {
      sign = Sign.AGAINST;
    }
    if (sign != null) {
      watches.add(new Watch(place, sign, LinkedHashMultiset.create()));
    }
  }

  /** Under any name: true and false, or 1 and -1. */
  private static boolean isVotes(List<String> values) {
    return values.stream().allMatch(cell -> Truth.of(cell) != null)
        && values.stream().anyMatch(cell -> Truth.isWord(cell) || cell.matches("-1|t"));
  }

  /**
   * A scale of ratings seldom turns negative, and a second host leaves the first one's rows right.
   */
  boolean mayArise() {
    return watches.stream()
        .anyMatch(
            watch ->
                watch.place >= 0
                    && (watch.sign != Sign.AGAINST || watch.seen.elementSet().size() <= 2));
  }

  /** Notes a row's values, and tells whether one of them is new. */
  boolean see(TableRow row) {
    boolean news = false;
    for (Watch watch : watches) {
      String cell = watch.place < 0 ? Hosts.of(row) : row.cells().get(watch.place);
      boolean room = watch.seen.elementSet().size() < MAX_VALUES;
      if ((room || watch.seen.contains(cell) || (cell.startsWith("-") && !isDoubtful(watch)))
          && !(watch.place < 0 && cell.isEmpty())) {
        news |= watch.seen.add(cell, 1) == 0;
      }
    }
    return news;
  }

  /** Stops the import if the columns or the rows so far leave a doubt, with flags for them all. */
  void settle(Columns columns) {
    List<String> causes = new ArrayList<>(columns.causes());
    List<String> named = new ArrayList<>(columns.offers());
    List<String> where = new ArrayList<>();
    List<String> ignored = new ArrayList<>();
    StringBuilder asChoices = new StringBuilder();
    for (Watch watch : watches.stream().filter(Doubts::isDoubtful).toList()) {
      List<String> values = List.copyOf(Multisets.copyHighestCountFirst(watch.seen).elementSet());
      String name = watch.place < 0 ? "host" : sample.flagName(watch.place);
      String joined = watch.place < 0 ? null : joined(watch.place, values, columns);
      causes.add(
          (watch.place < 0
                  ? "the rows are of the hosts %2$s, which would be merged"
                  : "the column %s has %s, so its rows may not all count alike")
              .formatted(
                  watch.place < 0 ? "" : BadLine.quote(sample.name(watch.place)),
                  Sample.list(values, 5)));
      ignored.add(watch.place < 0 ? "host=-" : "ignore=" + name);
      for (Choice choice : choices) {
        if (watch.sign == Sign.AGAINST && values.stream().allMatch(new Scores(choice)::fits)) {
          asChoices.append("\nOr, to read its votes into a choice: --kind ").append(choice.name());
          asChoices.append(
              columnsFlag(
                  Stream.concat(columns.offers().stream(), Stream.of("score=" + name)).toList()));
        }
      }
      if (joined != null) {
        named.removeIf(offer -> offer.startsWith(joined.substring(0, joined.indexOf('=') + 1)));
        named.add(joined);
      } else {
        conditions(watch.sign, values).forEach(condition -> where.add(name + condition));
      }
    }
    if (!causes.isEmpty()) {
      String flags =
          (named.isEmpty() ? "" : columnsFlag(named))
              + where.stream()
                  .map(text -> " --where " + BadLine.forShell(text))
                  .collect(Collectors.joining());
      List<String> all = Stream.concat(columns.offers().stream(), ignored.stream()).toList();
      throw sample.stop(
          String.join("; ", causes),
          "If this is what you mean, add:"
              + flags
              + asChoices
              + (ignored.isEmpty() ? "" : "\nOr, to count all rows alike:" + columnsFlag(all)));
    }
  }

  private static String columnsFlag(List<String> words) {
    return " --columns " + BadLine.forShell(String.join(",", words));
  }

  private static boolean isDoubtful(Watch watch) {
    Set<String> values = watch.seen.elementSet();
    return switch (watch.sign) {
      case VARIES -> values.size() > 1;
      case FILLED -> values.stream().anyMatch(Truth::isSet);
      case AGAINST -> !against(values).isEmpty();
    };
  }

  /** A zero is against only where it stands for false, and not on a scale of ratings. */
  private static List<String> against(Collection<String> values) {
    boolean twoWay = values.stream().allMatch(cell -> cell.isEmpty() || Truth.of(cell) != null);
    return values.stream()
        .filter(cell -> cell.matches("-\\d.*") || (twoWay && Boolean.FALSE.equals(Truth.of(cell))))
        .toList();
  }

  private static List<String> conditions(Sign sign, List<String> values) {
    return switch (sign) {
      case FILLED ->
          List.of("=" + values.stream().filter(cell -> !Truth.isSet(cell)).findFirst().orElse(""));
      case AGAINST -> against(values).stream().map(cell -> "!=" + cell).toList();
      case VARIES ->
          List.of(
              "="
                  + values.stream()
                      .filter(COUNTS.asMatchPredicate())
                      .findFirst()
                      .orElse(values.get(0)));
    };
  }

  /** The word of {@code --columns} that reads a type as a kind, or as part of its id; or null. */
  private @Nullable String joined(int place, List<String> values, Columns columns) {
    if (kinds.containsAll(values) && !columns.places().containsKey(Column.KIND)) {
      return "kind=" + sample.flagName(place);
    }
    String stem = HeaderNames.words(sample.name(place)).replaceFirst("_?type(_id)?$", "");
    for (Column column : List.of(Column.CONTENT, Column.USER)) {
      for (int id : columns.places().getOrDefault(column, List.of())) {
        String words = HeaderNames.words(sample.name(id));
        if (words.equals(stem + "_id") || (stem.equals("content") && words.equals("object_id"))) {
          return column.name() + "=" + sample.flagName(place) + "+" + sample.flagName(id);
        }
      }
    }
    return null;
  }
}
