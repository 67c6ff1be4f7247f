package dev.tally.imports.columns;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Numbers;
import dev.tally.imports.input.SpaceRules;
import dev.tally.model.Choice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches the unread columns that may decide whether a row counts, or what it belongs to. Each is
 * watched to the file's end, since a sorted table shows its second type or host late.
 */
final class Doubts {
  /** In the place of a column: the host, which may be part of the content. */
  private static final int HOST = -2;

  private static final int MAX_VALUES = 20;
  private static final String STANDS = "(?i)active|publish(ed)?|approved|ok|";

  private enum Sign {
    /** Rows of several sorts. */
    VARIES,
    /** Some rows are against. */
    AGAINST,
    /** Some rows are of a part of the content, such as a comment. */
    FILLED,
    /** Some rows stand for several likes or views, or for none. */
    COUNT
  }

  private record Watch(int place, Sign sign, Multiset<String> seen) {
    List<String> values() {
      return List.copyOf(Multisets.copyHighestCountFirst(seen).elementSet());
    }
  }

  private final Sample sample;
  private final ImportOptions options;
  private final SpaceRules space;
  private final boolean likes;
  private final List<Watch> watches = new ArrayList<>();

  Doubts(Sample sample, ImportOptions options, SpaceRules space) {
    this.sample = sample;
    this.options = options;
    this.space = space;
    likes = options.type() == ImportType.LIKES;
  }

  void watchHosts() {
    watches.add(new Watch(HOST, Sign.VARIES, LinkedHashMultiset.create()));
  }

  void watch(int place) {
    Sign sign = null;
    if (options.type() != ImportType.COUNTS
        && sample.is(likes ? "times-of-like" : "times-of-view", place)
        && sample.mostly(place, cell -> !Numbers.readings(cell).isEmpty())) {
      sign = Sign.COUNT;
    } else if (likes
        && sample.values(place).stream().anyMatch(Truth::isAgainst)
        && isVotes(sample.values(place))) {
      sign = Sign.AGAINST;
    } else if (sample.is("sort", place)
        || (likes
            && sample.mostly(
                place, cell -> Truth.isOfLiking(cell) || space.kinds().contains(cell)))) {
      sign = Sign.VARIES;
    } else if (likes && sample.is("part", place)) {
      sign = Sign.FILLED;
    } else if (likes && (sample.is("opinion", place) || isVotes(sample.values(place)))) {
      sign = Sign.AGAINST;
    }
    if (sign != null) {
      watches.add(new Watch(place, sign, LinkedHashMultiset.create()));
    }
  }

  /** Under any name: true and false, or 1 and -1. */
  private static boolean isVotes(List<String> values) {
    return Truth.areAll(values)
        && values.stream()
            .anyMatch(cell -> Truth.isWord(cell) || Truth.isAgainst(cell) || cell.equals("t"));
  }

  /**
   * A scale of ratings seldom turns negative, and a second host leaves the first one's rows right.
   */
  boolean mayArise() {
    return watches.stream()
        .anyMatch(
            watch ->
                watch.place != HOST
                    && (watch.sign != Sign.AGAINST || watch.seen.elementSet().size() <= 2));
  }

  /** Notes a row's values, and tells whether one of them is new. */
  boolean see(TableRow row) {
    boolean news = false;
    for (Watch watch : watches) {
      String cell = watch.place == HOST ? Hosts.of(row) : row.cells().get(watch.place);
      boolean room = watch.seen.elementSet().size() < MAX_VALUES;
      if ((room || watch.seen.contains(cell) || (cell.startsWith("-") && !isDoubtful(watch)))
          && !(watch.place == HOST && cell.isEmpty())) {
        news |= watch.seen.add(cell, 1) == 0;
      }
    }
    return news;
  }

  /** Stops the import if the columns or the rows so far leave a doubt, with advice on them all. */
  void settle(Columns columns) {
    List<String> causes =
        new ArrayList<>(columns.doubts().values().stream().map(Columns.Doubt::cause).toList());
    Advice advice = new Advice(columns, sample);
    Advice alike = new Advice(columns, sample);
    List<String> lines = new ArrayList<>();
    List<Watch> doubtful = watches.stream().filter(Doubts::isDoubtful).toList();
    for (Watch watch : doubtful) {
      List<String> values = watch.values();
      if (watch.sign == Sign.COUNT) {
        throw sample.stop(
            "the column %s holds counts, but each row would count as one"
                .formatted(BadLine.quote(sample.name(watch.place))),
            "Run 'import counts' in place of 'import %s'.\nOr, if each row is one: --columns %s"
                .formatted(
                    options.type(), BadLine.forShell("ignore=" + sample.flagName(watch.place))));
      }
      advise(watch, columns, advice);
      if (watch.place == HOST) {
        causes.add(
            "the rows are of the hosts %s, which would be merged".formatted(Cells.list(values, 5)));
        alike.column("count all rows alike", "host=-");
      } else {
        causes.add(
            "the column %s has %s, so its rows may not all count alike"
                .formatted(BadLine.quote(sample.name(watch.place)), Cells.list(values, 5)));
        alike.column("count all rows alike", "ignore=" + sample.flagName(watch.place));
        if (watch.sign == Sign.AGAINST && space.choice(options.kind()) == null && alike.isWhole()) {
          lines.addAll(asChoice(watch, doubtful, columns));
        }
      }
    }
    if (!causes.isEmpty()) {
      lines.add(advice.text());
      if (!doubtful.isEmpty() && alike.isWhole()) {
        lines.add(alike.otherwise());
      }
      throw sample.stop(String.join("; ", causes), String.join("\n", lines));
    }
  }

  /** Notes on ratings that are read as likes, though a choice of the space could hold them. */
  List<String> fittingChoices() {
    return watches.stream()
        .filter(watch -> options.kind() == null && watch.sign == Sign.AGAINST)
        .filter(watch -> watch.seen.elementSet().size() > 1)
        .flatMap(
            watch ->
                choices(watch)
                    .map(
                        choice ->
                            "Each row is a plain like. The column %s fits the space's choice %s, which --kind %2$s would fill."
                                .formatted(BadLine.quote(sample.name(watch.place)), choice.name())))
        .toList();
  }

  private Stream<Choice> choices(Watch watch) {
    return space.choices().stream()
        .filter(
            choice ->
                new Scores(choice)
                    .learn(sample.name(watch.place), watch.values())
                    .misfits(watch.values())
                    .isEmpty());
  }

  private List<String> asChoice(Watch votes, List<Watch> doubtful, Columns columns) {
    List<String> offers = new ArrayList<>();
    for (Choice choice : choices(votes).toList()) {
      Advice advice =
          new Advice(columns, sample)
              .flag(
                  "read its votes into the choice " + choice.name(),
                  "--kind",
                  List.of(choice.name()))
              .column("", "score=" + sample.flagName(votes.place));
      doubtful.stream()
          .filter(other -> other.place != votes.place)
          .forEach(other -> advise(other, columns, advice));
      offers.add(advice.text());
    }
    return offers.isEmpty()
        ? List.of(
            "To count votes against, %s needs a choice with those weights, named with --kind."
                .formatted(options.theSpace()))
        : offers;
  }

  /** A row that takes a like back must be read as an unlike: left out, it would leave the like. */
  private void advise(Watch watch, Columns columns, Advice advice) {
    List<String> values = watch.values();
    if (watch.place == HOST) {
      advice.flag(
          "take only " + BadLine.quote(values.get(0)), "--where", List.of("host=" + values.get(0)));
      return;
    }
    String name = sample.flagName(watch.place);

    String joined = joined(watch.place, columns);
    if (joined != null) {
      advice.column("make " + name + " part of the id", joined);
      return;
    } else if (watch.sign == Sign.FILLED) {
      String unset = values.stream().filter(cell -> !Truth.isSet(cell)).findFirst().orElse("");
      advice.flag("take only the rows without a " + name, "--where", List.of(name + "=" + unset));
      return;
    }
    // What 1 or true means depends on the column's name.
    boolean plain =
        sample.is("switch", watch.place)
            || (watch.sign == Sign.AGAINST
                && (sample.is("opinion", watch.place)
                    || values.stream().anyMatch(Truth::isAgainst)));
    String stands = STANDS + (likes ? "liked?|up(vote)?" : "(page_?)?view");
    List<String> yes =
        values.stream()
            .filter(cell -> cell.matches(stands) || (plain && Boolean.TRUE.equals(Truth.of(cell))))
            .toList();
    List<String> no =
        values.stream().filter(cell -> likes && Boolean.FALSE.equals(Truth.ofLike(cell))).toList();
    List<String> kept = Stream.concat(yes.stream(), no.stream()).toList();
    boolean all = values.stream().allMatch(cell -> cell.isEmpty() || kept.contains(cell));
    boolean readable =
        !columns.has(Column.LIKED) && kept.stream().allMatch(cell -> Truth.ofLike(cell) != null);
    boolean against = watch.sign == Sign.AGAINST;
    if (against ? !(plain && all && readable) : yes.isEmpty() || (!no.isEmpty() && !readable)) {
      boolean twoWay = likes && Truth.areAll(values);
      if (twoWay) {
        advice.ask("Only if its false rows are no likes", "--columns", List.of("liked=" + name));
      }
      if (!twoWay || !against) {
        advice.ask(
            "Say which rows count",
            "--where",
            conditions(name, against ? List.of("VALUE") : values));
      }
    } else {
      if (!all || no.isEmpty()) {
        advice.flag(
            "take only the rows with " + Cells.list(kept, 5), "--where", conditions(name, kept));
      }
      if (!no.isEmpty()) {
        advice.column("read " + Cells.list(no, 5) + " as an unlike", "liked=" + name);
      }
    }
  }

  private static List<String> conditions(String name, List<String> values) {
    return values.stream().map(value -> name + "=" + value).toList();
  }

  private static boolean isDoubtful(Watch watch) {
    Set<String> values = watch.seen.elementSet();
    return switch (watch.sign) {
      case VARIES -> values.size() > 1;
      case COUNT -> values.stream().anyMatch(cell -> !Truth.plain(cell).matches("1?"));
      case FILLED -> values.stream().anyMatch(Truth::isSet);
      case AGAINST -> isAnyAgainst(values);
    };
  }

  /** A zero is against only where it stands for false, and not on a scale of ratings. */
  private static boolean isAnyAgainst(Collection<String> values) {
    boolean twoWay = Truth.areAll(values);
    return values.stream()
        .anyMatch(
            cell -> cell.matches("-\\d.*") || (twoWay && Boolean.FALSE.equals(Truth.of(cell))));
  }

  /** The word of {@code --columns} that reads a type as part of its id; or null. */
  private @Nullable String joined(int place, Columns columns) {
    String stem = sample.words(place).replaceFirst("_?type(_id)?$", "");
    for (Column column : List.of(Column.CONTENT, Column.USER)) {
      for (int id : columns.places().getOrDefault(column, List.of())) {
        String words = sample.words(id);
        if (words.equals(stem + "_id") || (stem.equals("content") && words.equals("object_id"))) {
          return column.name() + "=" + sample.flagName(place) + "+" + sample.flagName(id);
        }
      }
    }
    return null;
  }
}
