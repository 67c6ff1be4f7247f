package dev.tally.imports.columns;

import com.google.common.base.Splitter;
import dev.tally.imports.formats.Table;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.SpaceRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides which column means what: by {@code --columns}, or by both its name and its values. */
final class Columns {
  /** The place of a column that the table is to do without. */
  static final int NONE = -1;

  /** Why a column cannot be taken, and the places where it may be. */
  record Doubt(String cause, List<Integer> places) {}

  private final GivenColumns given;
  private final Sample sample;
  private final ImportType type;
  private final SpaceRules space;
  private final Set<Integer> filtered;
  private final Map<Column, List<Integer>> places = new HashMap<>();
  private final Set<Integer> ignored = new HashSet<>();
  private final Map<Column, Doubt> doubts = new LinkedHashMap<>();

  /** {@code filtered} are the places that {@code --where} names. */
  Columns(
      GivenColumns given, Product product, Sample sample, SpaceRules space, Set<Integer> filtered) {
    this.given = given;
    this.sample = sample;
    this.type = product.type();
    this.space = space;
    this.filtered = filtered;
    given.ignored.forEach(name -> ignored.add(place(name)));
    given.order.forEach((column, place) -> places.put(column, List.of(place)));
    given.sources.forEach(this::name);
    if (given.order.isEmpty()) {
      product
          .columns()
          .forEach(
              (column, name) -> {
                if (!given.sources.containsKey(column) && isFree(sample.place(name))) {
                  name(column, name);
                }
              });
      given.names.columns().forEach(column -> find(column, 0));
    }
    if (type == ImportType.VIEWS) {
      settleViews();
    } else if (type == ImportType.LIKES) {
      findVotes();
    }
    new MissingColumns(this, given, sample, type).offer();
  }

  /** Each column's places, in the file's order. */
  Map<Column, List<Integer>> places() {
    Map<Column, List<Integer>> inOrder = new LinkedHashMap<>();
    places.entrySet().stream()
        .sorted(Comparator.comparing(entry -> entry.getValue().get(0)))
        .forEach(entry -> inOrder.put(entry.getKey(), entry.getValue()));
    return inOrder;
  }

  /** Why the import must stop; empty if it need not. */
  Map<Column, Doubt> doubts() {
    return doubts;
  }

  boolean has(Column column) {
    return places.containsKey(column);
  }

  boolean hasCounts() {
    return has(Column.TAGS) || places.keySet().stream().anyMatch(Column::isCount);
  }

  boolean isFree(int place) {
    return place >= 0
        && !ignored.contains(place)
        && places.values().stream().noneMatch(parts -> parts.contains(place));
  }

  boolean isLog() {
    return has(Column.REQUEST) || has(Column.STATUS) || has(Column.METHOD);
  }

  /** Looks for meanings among the columns from {@code first} on, which the sample did not have. */
  void extend(int first) {
    given.names.columns().stream().filter(this::isOpen).forEach(column -> find(column, first));
  }

  boolean isOpen(Column column) {
    return given.order.isEmpty() && !given.sources.containsKey(column) && !has(column);
  }

  private void name(Column column, String source) {
    if (source.equals(GivenColumns.NONE)) {
      places.remove(column);
    } else if (sample.table().header().contains(source)) {
      places.put(column, List.of(place(source)));
    } else {
      places.put(
          column, Splitter.on('+').trimResults().splitToStream(source).map(this::place).toList());
    }
  }

  private int place(String name) {
    int place = sample.place(name);
    if (place < 0) {
      throw sample.lacks("--columns", name);
    }
    return place;
  }

  private void find(Column column, int first) {
    List<String> words = sample.table().header().stream().map(HeaderNames::words).toList();
    Predicate<Integer> open =
        i ->
            i >= first
                && isFree(i)
                && !(column.equals(Column.LIKED) && filtered.contains(i))
                // A counter called "hits" is not the views.
                && !(column.isCount()
                    && column.role() == Column.Role.FIXED
                    && space.counters().contains(words.get(i)));
    boolean sure = sample.table().shape() == Table.Shape.LOG;
    List<Integer> best =
        given.names.best(
            column,
            words,
            open.and(i -> sure || sample.mostly(i, HeaderNames.values(column, words.get(i)))));
    if (best.isEmpty()) {
      // A column that is empty so far has nothing against it, but that is too little to filter by.
      boolean filters = List.of(Column.REQUEST, Column.METHOD, Column.STATUS).contains(column);
      best = given.names.best(column, words, open.and(i -> !filters && sample.values(i).isEmpty()));
      best = best.subList(0, Math.min(best.size(), 1));
    }
    if (GivenColumns.NONE.equals(given.sources.get(column))) {
      ignored.addAll(best);
    }
    if (best.isEmpty() || !isOpen(column) || (column.equals(Column.DATE) && isNamed(Column.TIME))) {
      return;
    }
    List<Integer> rivals = new ArrayList<>(best);
    if (column.equals(Column.CONTENT)) {

      if (!sample.is("sure-content", best.get(0))
          && !sample.mostly(best.get(0), Columns::isPath)
          && (space.urlIds() || type == ImportType.VIEWS)) {
        List<Integer> paths = free(this::holdsPages).toList();
        if (!paths.isEmpty()) {
          doubt(column, "no column of paths is named as the content", paths);
          return;
        }
      } else if (type == ImportType.COUNTS
          && !space.urlIds()
          && sample.is("any-path", best.get(0))) {
        // In a table of posts, either the id or the slug may be what the site sends.
        free(i -> words.get(i).equals("id")).forEach(rivals::add);
      }
    }
    places.put(column, List.of(rivals.get(0)));
    if (rivals.size() > 1 && rivals.stream().map(sample::values).distinct().count() > 1) {
      doubt(column, "several columns could be the " + column.name(), rivals);
    }
  }

  /** A time that is named in full needs no date, but a time of day does. */
  private boolean isNamed(Column time) {
    List<Integer> parts = places.get(time);
    return given.sources.containsKey(time)
        && (parts == null || !sample.mostly(parts.get(0), TableRow::isTimeOfDay));
  }

  private void settleViews() {
    if (has(Column.REQUEST)
        && !given.sources.containsKey(Column.CONTENT)
        && !given.order.containsKey(Column.CONTENT)) {
      // The request is as the browser sent it, where a path may have been rewritten.
      places.remove(Column.CONTENT);
      doubts.remove(Column.CONTENT);
    }
    if (isLog()
        && has(Column.IP)
        && given.order.isEmpty()
        && !given.sources.containsKey(Column.USER)) {
      places.remove(Column.USER);
    }
  }

  /** Whatever its name, a column of the space's kinds, or of likes and dislikes, is plain. */
  private void findVotes() {
    Predicate<String> isKind = space.kinds()::contains;
    Scores scores = given.scores;
    if (scores != null) {
      if (!has(Column.KIND)) {
        take(
            Column.SCORE,
            cell -> isKind.or(Truth::isOfLiking).test(cell) && scores.fits(cell),
            cell -> true);
      }
    } else {
      take(Column.KIND, isKind, cell -> !cell.equals("like"));
      take(
          Column.LIKED,
          cell ->
              Truth.isOfLiking(cell)
                  && (cell.equals("like") || !isKind.test(cell))
                  && !(space.hasVotes() && Truth.isAgainst(cell)),
          cell -> true);
    }
  }

  private void take(Column column, Predicate<String> all, Predicate<String> some) {
    free(i -> isOpen(column) && (!filtered.contains(i) || !column.equals(Column.LIKED)))
        .filter(
            i ->
                sample.values(i).stream().allMatch(all) && sample.values(i).stream().anyMatch(some))
        .findFirst()
        .ifPresent(i -> places.put(column, List.of(i)));
  }

  /** A column with one possible place is taken meanwhile, so that the other doubts show too. */
  void doubt(Column column, String cause, List<Integer> possible) {
    doubts.put(column, new Doubt(cause, possible));
    if (possible.size() == 1 && possible.get(0) != NONE) {
      places.put(column, possible);
    }
  }

  Stream<Integer> free(Predicate<Integer> test) {
    return sample.places().stream().filter(this::isFree).filter(test);
  }

  boolean holdsPages(int place) {
    return !sample.words(place).contains("refer") && sample.mostly(place, Columns::isPath);
  }

  static boolean isPath(String cell) {
    return cell.startsWith("/") || Hosts.isAddress(cell);
  }
}
