package dev.tally.imports.columns;

import dev.tally.imports.formats.Cells;
import dev.tally.imports.formats.Table;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportType;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Picks the columns that no header names by values alone: enough for an offer, but not to go on.
 */
final class MissingColumns {
  private final Columns columns;
  private final GivenColumns given;
  private final Sample sample;
  private final ImportType subject;

  MissingColumns(Columns columns, GivenColumns given, Sample sample, ImportType subject) {
    this.columns = columns;
    this.given = given;
    this.sample = sample;
    this.subject = subject;
  }

  void offer() {
    Predicate<Integer> isTime =
        i ->
            sample.mostly(
                i,
                cell ->
                    (cell.length() > 8 || !HeaderNames.isNumber(cell)) && Times.looksLikeOne(cell));
    Predicate<Integer> isNumber = i -> sample.mostly(i, HeaderNames::isNumber);
    Predicate<Integer> isId =
        i -> !sample.values(i).isEmpty() && !isTime.test(i) && !Doubts.mayDecide(sample.name(i));
    Predicate<Integer> isOwn =
        i -> HeaderNames.words(sample.name(i)).matches("id|no|\\p{L}*?_?index");
    Predicate<Integer> isPath = i -> sample.mostly(i, Columns::isPath);
    if (subject == ImportType.LIKES) {
      require(Column.USER, List.of(isId.and(isOwn.or(isPath).negate())));
    }
    if (!columns.places().containsKey(Column.REQUEST)) {
      Predicate<Integer> isText = subject == ImportType.COUNTS ? isNumber.negate() : isOwn.negate();
      require(Column.CONTENT, List.of(isPath, isId.and(isText), isId.and(isOwn.negate()), isId));
    }
    Scores scores = given.scores;
    if (scores != null && !columns.places().containsKey(Column.KIND)) {
      require(Column.SCORE, List.of(isOwn.negate().and(i -> sample.mostly(i, scores::fits))));
    }
    if (subject == ImportType.COUNTS) {
      if (columns.places().keySet().stream()
          .noneMatch(column -> column.isCount() || column.equals(Column.TAGS))) {
        if (columns.free(i -> HeaderNames.isViewer(sample.name(i))).findAny().isPresent()) {
          throw sample.stop(
              "no column holds counts, and each row seems to be one like or view",
              "Run 'import likes' or 'import views', or name a column with --columns views=NAME");
        }
        require(Column.VIEWS, List.of(isNumber.and(isId).and(isOwn.negate())));
      }
      // Not the day on which a post was published: that would not repeat its id.
      List<String> ids =
          sample.values(columns.places().getOrDefault(Column.CONTENT, List.of(0)).get(0));
      if (!columns.causes().isEmpty()
          && columns.isOpen(Column.DATE)
          && Set.copyOf(ids).size() < ids.size()) {
        columns
            .free(isTime)
            .findFirst()
            .ifPresent(i -> columns.offer(Column.DATE, i, "none for the date"));
      }
    } else if (columns.isOpen(Column.TIME) && columns.isOpen(Column.DATE)) {
      List<String> words = sample.table().header().stream().map(HeaderNames::words).toList();
      boolean named = sample.table().shape() != Table.Shape.UNNAMED;
      columns
          .free(
              i ->
                  isTime.test(i)
                      && !words.get(i).matches("(.*_)?(id|expir.*)")
                      && !Filters.isFlag(words.get(i)))
          .findFirst()
          .ifPresentOrElse(
              i ->
                  columns.offer(
                      Column.TIME,
                      i,
                      "no column is named as the time" + (named ? ", but one holds times" : "")),
              () ->
                  Stream.of(Column.TIME, Column.DATE)
                      .flatMap(column -> given.names.best(column, words, columns::isFree).stream())
                      .findFirst()
                      .ifPresent(
                          i ->
                              columns.offer(
                                  Column.TIME,
                                  -1,
                                  "the column "
                                      + BadLine.quote(sample.name(i))
                                      + " holds no times that Tally can read")));
    }
  }

  private void require(Column column, List<Predicate<Integer>> looks) {
    if (!columns.places().containsKey(column)) {
      String cause = "no column is named as the " + column.name();
      if (sample.table().shape() == Table.Shape.KEYED
          && sample.rows().size() == 1
          && column.equals(Column.CONTENT)
          && columns
              .free(i -> Columns.isPath(sample.name(i)) || Cells.isValue(sample.name(i)))
              .findAny()
              .isPresent()) {
        throw sample.stop(
            cause,
            "The keys seem to be ids. Make a list first, as with jq 'to_entries | map({content: .key, views: .value})'");
      }
      int place =
          looks.stream()
              .flatMap(columns::free)
              .findFirst()
              .orElseThrow(
                  () ->
                      sample.stop(
                          cause,
                          "If one of them is, name it: --columns " + column.name() + "=NAME"));
      columns.offer(column, place, cause);
    }
  }
}
