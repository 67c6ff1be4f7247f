package dev.tally.imports.columns;

import dev.tally.imports.formats.Cells;
import dev.tally.imports.formats.Table;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.SpaceRules;
import dev.tally.imports.input.Summary;
import dev.tally.model.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a table that count. Whatever the first of them leave in doubt stops it at once. */
public final class AcceptedRows implements Lookahead.Source<TableRow> {
  public static final String TOTALS_ROW = "a totals row (--verbatim reads it as data)";
  public static final Pattern TOTALS =
      Pattern.compile(
          "(?iu)((grand |sub[ -]?)?totals?|sum|total g.n.ral|totale|totaal|gesamt|summe|итого|всего|합계|총계|合計|合计|总计):?");
  private static final Pattern NAMES_UTC = Pattern.compile("(?i).*(utc|gmt)\\)?");
  private static final Pattern REFORMATTED_ID = Pattern.compile("\\d+\\.0|\\d\\.\\d+E\\+\\d+");

  private final Table table;
  private final ImportOptions options;
  private final Summary summary;
  private final Lookahead<Cells> cells;
  private final Lookahead<TableRow> rows = new Lookahead<>(this::read);
  private final Sample sample;
  private final Filters filters;
  private final Columns columns;
  private final Doubts doubts;
  private final boolean log;
  private final TableRow.Target target;
  private final boolean viewersGiven;
  private final List<TableRow> first;
  private Map<Column, List<Integer>> places;
  private int width;
  private boolean atStart = true;
  private boolean settled;
  private boolean ruledOut;

  public AcceptedRows(
      Table table, GivenColumns given, ImportOptions options, SpaceRules space, Summary summary) {
    this.table = table;
    this.options = options;
    this.summary = summary;
    if (table.shape() == Table.Shape.LOG && options.type() != ImportType.VIEWS) {
      throw Problem.invalid("this is an access log, which 'import views' reads");
    }
    cells = new Lookahead<>(table);
    sample = new Sample(table, cells.sample(Cells::chars));
    if (sample.rows().isEmpty()) {
      throw Problem.invalid("nothing could be read: " + summary.whyNothing());
    }
    for (String name : table.header()) {
      if (name.indexOf(Line.UNDECODABLE) >= 0) {
        throw sample.stop(
            "the header %s is not %s".formatted(BadLine.quote(name), options.encoding()),
            "Name the file's encoding. Excel in Western Europe and the Americas writes --encoding windows-1252");
      }
    }
    Product product = Product.of(sample, options.type());
    filters = new Filters(options.where(), product, sample, given.names.columns(), space);
    columns = new Columns(given, product, sample, space, filters.named());
    log = columns.isLog();
    doubts = new Doubts(sample, options, space);
    places = columns.places();
    target = target();
    viewersGiven = Stream.of(Column.IP, Column.FORWARDED).anyMatch(given.sources::containsKey);
    List<Integer> host = places.getOrDefault(Column.HOST, List.of());
    boolean chosen = filters.chooseHosts() || host.stream().anyMatch(filters.named()::contains);
    // Exact ids keep the host of an address, and so merge nothing.
    if (!chosen
        && (!host.isEmpty() || (space.urlIds() && !given.sources.containsKey(Column.HOST)))) {
      doubts.watchHosts();
    }
    watchNewColumns();
    first = rows.sample(row -> row.cells().chars());
    doubts.settle(columns);
    settled = true;
    filters.refuseUnread(columns);
    if (filters.nameHosts()
        && sample.rows().stream()
            .allMatch(row -> Hosts.of(new TableRow(row, places, target)).isEmpty())) {
      throw sample.stop(
          "--where names the host, and no field of the file is read as one",
          "If it has one, name it with --columns host=NAME, or as $host in --log-format.");
    }
    doubts.fittingChoices().forEach(summary::note);
    if (isText() && !options.verbatim()) {
      List.of(Column.CONTENT, Column.USER).forEach(this::refuseReformattedIds);
    }
  }

  @Override
  public @Nullable TableRow next() {
    return rows.next();
  }

  public List<TableRow> sample() {
    return first;
  }

  /** The file's first row, whether or not it counts. */
  public String opening() {
    return String.join("\0", sample.rows().get(0).values());
  }

  public boolean isLog() {
    return log;
  }

  /**
   * Whether {@code --columns} has said where the viewers' addresses are, or that there are none.
   */
  public boolean areViewersGiven() {
    return viewersGiven;
  }

  /** Whether a row may lack any field. */
  public boolean isSparse() {
    return table.shape() == Table.Shape.KEYED;
  }

  /** The place of the column with this name, or without one of the rows' own ids; or -1. */
  public int ownIds(@Nullable String name) {
    return name != null
        ? sample.place(name)
        : columns
            .free(i -> sample.is("own-id", i))
            .min(Comparator.comparing(i -> !sample.is("id", i)))
            .orElse(Columns.NONE);
  }

  /** Whether a column's header says that it may be a running total. */
  public boolean isCalledTotal(Column column) {
    return places.getOrDefault(column, List.of()).stream()
        .anyMatch(i -> sample.is("running-total", i));
  }

  public boolean hasTimes() {
    return columns.has(Column.TIME) || columns.has(Column.DATE);
  }

  /** Which flag takes a like back, or null if none does. Other flagged rows are left out. */
  public @Nullable String whyUnliked(TableRow row) {
    return filters.whyFlagged(row);
  }

  public boolean hasFlags() {
    return filters.hasFlags();
  }

  /** Whether a row has been left out that is no fault of the file's. */
  public boolean ruledOutAny() {
    return ruledOut;
  }

  /** Whether later rows may well show that the first ones should not have counted. */
  public boolean mayStopLater() {
    return doubts.mayArise() && rows.peek(first.size()) != null;
  }

  public boolean timesAreUtc() {
    return Stream.of(Column.DATE, Column.TIME)
        .anyMatch(column -> NAMES_UTC.matcher(heading(column).replace("\"", "")).matches());
  }

  public Problem stop(String cause, String remedy) {
    return sample.stop(cause, remedy);
  }

  /** The format and the columns, for people. */
  public String description() {
    if (table.shape() == Table.Shape.LOG) {
      return table.format();
    }
    List<Integer> others =
        sample.places().stream()
            .filter(i -> places.values().stream().noneMatch(parts -> parts.contains(i)))
            .toList();
    return table.format()
        + ": "
        + places.keySet().stream()
            .map(column -> column.name() + " = " + heading(column))
            .collect(Collectors.joining(", "))
        + names("; heeded: ", others.stream().filter(filters::heeds))
        + names("; not read: ", others.stream().filter(i -> !filters.heeds(i)));
  }

  private String names(String label, Stream<Integer> some) {
    List<String> names = some.map(sample::name).toList();
    return names.isEmpty() || table.shape() == Table.Shape.UNNAMED
        ? ""
        : label + Cells.list(names, 20);
  }

  public String heading(Column column) {
    return places.getOrDefault(column, List.of()).stream()
        .map(
            i ->
                table.shape() == Table.Shape.UNNAMED || i >= table.header().size()
                    ? "column " + (i + 1)
                    : BadLine.quote(sample.name(i)))
        .collect(Collectors.joining(" + "));
  }

  private @Nullable TableRow read() {
    for (Cells next = cells.next(); next != null; next = cells.next()) {
      if (table.header().size() > width) {
        columns.extend(width);
        places = columns.places();
        watchNewColumns();
      }
      TableRow row = new TableRow(next, places, target);
      String unwanted = isTotals(row) ? TOTALS_ROW : filters.whyUnwanted(row);
      String uncounted = log ? PageRequests.whyNot(row) : null;
      if (uncounted == null && options.type() != ImportType.LIKES) {
        uncounted = filters.whyFlagged(row);
      }
      atStart = false;
      if (unwanted != null) {
        // Without --total, the other rows only set the same baselines again.
        ruledOut |= options.total();
        summary.skipped(unwanted);
      } else if (uncounted != null) {
        ruledOut = true;
        summary.uncounted(uncounted);
      } else {
        if (doubts.see(row) && settled) {
          doubts.settle(columns);
        }
        return row;
      }
    }
    return null;
  }

  private void watchNewColumns() {
    for (; width < table.header().size(); width++) {
      // With a status, a log's own rule says which of its lines count.
      if (columns.isFree(width)
          && !filters.named().contains(width)
          && !filters.heed(width, options.type())
          && !places.containsKey(Column.STATUS)) {
        doubts.watch(width);
      }
    }
  }

  /** In JSON, "uri" is as often the whole target; only "args" that it lacks show it to be $uri. */
  private TableRow.Target target() {
    String name = HeaderNames.words(heading(Column.CONTENT));
    boolean lacksArgs =
        HeaderNames.words(heading(Column.QUERY)).equals("args")
            && sample.rows().stream()
                .map(row -> new TableRow(row, places, TableRow.Target.WHOLE))
                .anyMatch(row -> row.get(Column.QUERY).length() > 1 && !row.repeatsQuery());
    if (name.equals("uri") && (table.shape() == Table.Shape.LOG || (log && lacksArgs))) {
      return TableRow.Target.DECODED_PATH;
    }
    return log && columns.has(Column.QUERY) && name.matches("uri|.*(path|stem)")
        ? TableRow.Target.PATH
        : TableRow.Target.WHOLE;
  }

  private boolean isText() {
    return table.shape() == Table.Shape.NAMED || table.shape() == Table.Shape.UNNAMED;
  }

  private boolean isTotals(TableRow row) {
    // Amid counts, it takes the numbers to tell. Amid dated rows, a total lacks the time.
    boolean undated =
        options.type() != ImportType.COUNTS
            && (row.has(Column.TIME) || row.has(Column.DATE))
            && row.moment().isEmpty();
    if (!isText() || options.verbatim() || !(atStart || undated || cells.peek(0) == null)) {
      return false;
    }
    if (row.get(Column.CONTENT).isEmpty()) {
      return row.cells().values().stream().anyMatch(TOTALS.asMatchPredicate());
    }
    return (options.type() == ImportType.COUNTS || !atStart)
        && TOTALS.matcher(row.cells().get(0)).matches()
        && !Cells.isValue(row.moment())
        && !row.get(Column.CONTENT).startsWith("/");
  }

  /** Spreadsheets and data frames write the id 12 as 12.0, and a long one as 1.23457E+15. */
  private void refuseReformattedIds(Column column) {
    List<TableRow> numeric = first.stream().filter(row -> Cells.isValue(row.get(column))).toList();
    if (!numeric.isEmpty()
        && numeric.stream().allMatch(row -> REFORMATTED_ID.matcher(row.get(column)).matches())) {
      throw Problem.invalid(
          "line %d: the %s %s looks like an id that was saved as a decimal number; save the column as text, or pass --verbatim"
              .formatted(
                  numeric.get(0).line(), column.name(), BadLine.quote(numeric.get(0).get(column))));
    }
  }
}
