package dev.tally.imports.columns;

import dev.tally.imports.formats.Cells;
import dev.tally.imports.formats.Table;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Numbers;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Asks for the columns that no header names. One is offered only if no other could be meant. */
final class MissingColumns {
  private final Columns columns;
  private final GivenColumns given;
  private final Sample sample;
  private final ImportType type;

  MissingColumns(Columns columns, GivenColumns given, Sample sample, ImportType type) {
    this.columns = columns;
    this.given = given;
    this.sample = sample;
    this.type = type;
  }

  void offer() {
    refuseOtherType();
    if (type == ImportType.LIKES && !columns.has(Column.USER)) {
      // No value tells a user from a content, a title or a count.
      require(Column.USER, Stream.empty());
    }
    if (!columns.has(Column.CONTENT) && !columns.has(Column.REQUEST)) {
      requireContent();
    }
    Scores scores = given.scores;
    if (scores != null && !columns.has(Column.KIND) && !columns.has(Column.SCORE)) {
      require(Column.SCORE, columns.free(i -> !isOwn(i) && sample.mostly(i, scores::fits)));
    }
    if (type != ImportType.COUNTS) {
      if (columns.isOpen(Column.TIME) && columns.isOpen(Column.DATE)) {
        offerTime();
      }
      return;
    }
    if (!columns.hasCounts()) {
      require(Column.VIEWS, columns.free(i -> isNumber(i) && isId(i) && !isOwn(i)));
    }
    // Not the day on which a post was published: that would not repeat its id.
    List<String> ids =
        sample.values(columns.places().getOrDefault(Column.CONTENT, List.of(0)).get(0));
    List<Integer> times = columns.free(this::isTime).toList();
    if (!columns.doubts().isEmpty()
        && columns.isOpen(Column.DATE)
        && !times.isEmpty()
        && Set.copyOf(ids).size() < ids.size()) {
      require(Column.DATE, times.stream());
    }
  }

  private void refuseOtherType() {
    if (type == ImportType.COUNTS) {
      if (!columns.hasCounts() && isAnyFree(i -> sample.is("any-viewer", i))) {
        throw sample.stop(
            "no column holds counts, and each row seems to be one like or view",
            "Run 'import likes' or 'import views', or name a column with --columns views=NAME");
      }
    } else if (!columns.has(Column.USER)
        && !columns.has(Column.IP)
        && given.order.isEmpty()
        && (given.sources.isEmpty() || type == ImportType.LIKES)
        && isAnyFree(i -> sample.is("any-count", i))) {
      throw sample.stop(
          "the table has a column of counts, and none of users",
          "Run 'import counts' in place of 'import %s'.".formatted(type));
    }
  }

  private void requireContent() {
    if (sample.table().shape() == Table.Shape.KEYED
        && sample.rows().size() == 1
        && isAnyFree(i -> Columns.isPath(sample.name(i)) || Cells.isValue(sample.name(i)))) {
      throw sample.stop(
          "no column is named as the content",
          "The keys seem to be ids. Make a list first, as with jq 'to_entries | map({content: .key, views: .value})'");
    }
    List<Integer> ids = columns.free(this::isId).toList();
    // Without a header, the other columns may be a viewer or a status, which change the count.
    if (type != ImportType.COUNTS
        && sample.table().shape() == Table.Shape.UNNAMED
        && (ids.size() != 1 || !sample.mostly(ids.get(0), Columns::isPath))) {
      ids = List.of();
    }
    for (Predicate<Integer> likelier :
        List.<Predicate<Integer>>of(
            columns::holdsPages,
            i -> type == ImportType.COUNTS ? !isNumber(i) : !isOwn(i),
            i -> sample.values(i).size() == sample.rows().size())) {
      ids = ids.stream().anyMatch(likelier) ? ids.stream().filter(likelier).toList() : ids;
    }
    // The one column that is left may as well be the user.
    boolean either = type == ImportType.LIKES && !columns.has(Column.USER) && ids.size() == 1;
    require(Column.CONTENT, either ? Stream.empty() : ids.stream());
  }

  private void offerTime() {
    List<String> words = sample.table().header().stream().map(HeaderNames::words).toList();
    List<Integer> times =
        columns
            .free(this::isTime)
            .filter(i -> !words.get(i).matches("(.*_)?(id|expir.*)") && !sample.is("flag", i))
            .toList();
    if (times.isEmpty()) {
      Stream.of(Column.TIME, Column.DATE)
          .flatMap(column -> given.names.best(column, words, columns::isFree).stream())
          .findFirst()
          .map(i -> BadLine.quote(sample.name(i)))
          .ifPresent(
              name ->
                  columns.doubt(
                      Column.TIME,
                      "the column " + name + " holds no times that Tally can read",
                      List.of(Columns.NONE)));
    } else if (columns.doubts().values().stream().allMatch(doubt -> doubt.places().size() == 1)) {
      // Only then, since a user's number may look like epoch seconds.
      require(Column.TIME, times.stream());
    }
  }

  private void require(Column column, Stream<Integer> places) {
    columns.doubt(column, "no column is named as the " + column.name(), places.toList());
  }

  private boolean isAnyFree(Predicate<Integer> test) {
    return columns.free(test).findAny().isPresent();
  }

  private boolean isTime(int place) {
    return sample.mostly(
        place,
        cell ->
            (cell.length() > 8 || Numbers.readings(cell).isEmpty()) && Times.looksLikeOne(cell));
  }

  private boolean isNumber(int place) {
    return sample.mostly(
        place, cell -> Character.isDigit(cell.charAt(0)) && !Numbers.readings(cell).isEmpty());
  }

  private boolean isId(int place) {
    return !sample.values(place).isEmpty()
        && !isTime(place)
        && !sample.mostly(place, Truth::isWord)
        && !sample.is("may-decide", place);
  }

  private boolean isOwn(int place) {
    return sample.words(place).matches("id|no|\\p{L}*?_?index");
  }
}
