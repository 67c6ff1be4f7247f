package dev.tally.imports;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tally.imports.columns.AcceptedRows;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.formats.JsonCells;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Numbers;
import dev.tally.imports.input.SpaceRules;
import dev.tally.imports.input.Summary;
import dev.tally.model.Problem;
import dev.tally.text.PageIds;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The baselines in a table. Rows of one content and day are summed, so all are read first. */
final class BaselineRows {
  /** Far above the service's limits; it keeps a sum small enough to hold and to write. */
  private static final int MAX_CELL_CHARS = 16_384;

  private static final int PICKS = 8;

  private static final Splitter TAGS =
      Splitter.on(CharMatcher.anyOf(",;|")).trimResults().omitEmptyStrings();

  private final List<Column> counted = new ArrayList<>(List.of(Column.VIEWS, Column.LIKES));
  private final TreeMap<Integer, String> picks = new TreeMap<>();
  private final AcceptedRows rows;
  private final TotalsRows totals;
  private final SpaceRules space;
  private final ImportOptions options;
  private final Times times;
  private final Numbers numbers;
  private final Sums sums;
  private final Hasher hasher = Hashing.murmur3_128().newHasher();
  private boolean dated;
  private boolean readOtherwise;

  BaselineRows(AcceptedRows rows, Times times, SpaceRules space, ImportOptions options, Sums sums) {
    this.rows = rows;
    this.space = space;
    this.options = options;
    this.times = times;
    this.sums = sums;
    counted.addAll(Column.declaredBy(space));
    totals = new TotalsRows(rows, counted.size(), this::keep);
    numbers =
        Numbers.of(
            rows.sample().stream().flatMap(row -> counted.stream().map(row::get)).toList(),
            options.decimal());
  }

  /** Sums every row but those of days before {@code since}. */
  void read(LocalDate since, Summary summary) {
    for (TableRow row = rows.next(); row != null; row = rows.next()) {
      try {
        if (!add(row, since)) {
          summary.uncounted("before --since");
        }
      } catch (BadLine fault) {
        summary.bad(row.line(), fault);
      }
    }
    if (!options.label().isEmpty()) {
      summary.note(
          "Whatever the label, a count replaces the one imported before for that content and day, or for all time. To add periods up, put them in one file, or give each a date.");
    }
    for (int found = totals.finish(); found > 0; found--) {
      readOtherwise = true;
      summary.skipped(AcceptedRows.TOTALS_ROW);
    }
  }

  /** A digest of all rows. */
  String digest() {
    return hasher.hash().toString();
  }

  boolean isDated() {
    return dated;
  }

  /** Whether rules that version 0.1.0 lacked may have borne on an id or a row. */
  boolean mayDifferFromFormat1() {
    return readOtherwise || rows.ruledOutAny();
  }

  /** A few of the contents, each with a count that it has, picked by hash. */
  Collection<String> picks() {
    return picks.values();
  }

  Lookahead.Source<Item> baselines() {
    Lookahead<Sum> sorted = new Lookahead<>(sums.sorted());
    for (int i = 0; i < counted.size(); i++) {
      if (!options.verbatim()
          && rows.isCalledTotal(counted.get(i))
          && onlyRises(sorted.sample(Sum::weight), i)) {
        throw rows.stop(
            "the column %s never falls from one day to the next, so it may be a running total, whose days must not be added up"
                .formatted(rows.heading(counted.get(i))),
            "If it is, keep only each content's latest row, and import that with --columns date=-\nOr, if each number is of its day alone: --verbatim");
      }
    }
    return () -> {
      Sum sum = sorted.next();
      return sum == null ? null : baseline(sum);
    };
  }

  private static boolean onlyRises(List<Sum> sorted, int column) {
    List<Sum> days = sorted.stream().filter(sum -> sum.counts()[column] != Sum.ABSENT).toList();
    LongSummaryStatistics steps =
        IntStream.range(1, days.size())
            .filter(i -> days.get(i).content().equals(days.get(i - 1).content()))
            .filter(i -> days.get(i).counts()[column] != 0 || days.get(i - 1).counts()[column] != 0)
            .mapToLong(i -> days.get(i).counts()[column] - days.get(i - 1).counts()[column])
            .summaryStatistics();
    return steps.getCount() > 0 && steps.getMin() >= 0;
  }

  /** False if the row is of a day before {@code since}. */
  private boolean add(TableRow row, LocalDate since) {
    String content = content(row);
    long[] counts = new long[counted.size()];
    boolean any = false;
    for (int i = 0; i < counts.length; i++) {
      String cell = row.get(counted.get(i));
      boolean signed = counted.get(i).role() == Column.Role.COUNTER;
      counts[i] = cell.isEmpty() ? Sum.ABSENT : numbers.count(cell, signed, row.line());
      any |= !cell.isEmpty();
    }
    List<String> tags = List.copyOf(tags(row));
    if (!any && tags.isEmpty()) {
      throw new BadLine("no count and no tag", content);
    }
    LocalDate date =
        any && row.has(Column.DATE) ? times.day(row.required(Column.DATE), space.zone()) : null;
    if (date != null && date.isBefore(since)) {
      return false;
    }
    dated |= date != null;
    if (date != null && !tags.isEmpty()) {
      // Tags belong to the content: those of one day must not replace those of another.
      long[] none = new long[counts.length];
      Arrays.fill(none, Sum.ABSENT);
      keep(hashed(new Sum(content, "", row.line(), none, tags)));
      tags = List.of();
    }
    Sum sum =
        hashed(new Sum(content, date == null ? "" : date.toString(), row.line(), counts, tags));
    if (options.verbatim()) {
      keep(sum);
    } else {
      totals.add(row, sum);
    }
    return true;
  }

  private Sum hashed(Sum sum) {
    hasher.putUnencodedChars(sum.content()).putChar('\0').putUnencodedChars(sum.day());
    for (int i = 0; i < sum.counts().length; i++) {
      if (sum.counts()[i] != Sum.ABSENT) {
        hasher.putUnencodedChars(counted.get(i).name()).putLong(sum.counts()[i]);
      }
    }
    sum.tags().forEach(tag -> hasher.putUnencodedChars(tag).putChar('\0'));
    return sum;
  }

  private void keep(Sum sum) {
    for (int i = 0; i < sum.counts().length; i++) {
      int hash = Hashing.murmur3_32_fixed().hashInt(31 * sum.content().hashCode() + i).asInt();
      if (sum.counts()[i] != 0
          && sum.counts()[i] != Sum.ABSENT
          && (picks.size() < PICKS || hash < picks.lastKey())) {
        picks.put(hash, " " + counted.get(i).name() + " " + sum.content());
        if (picks.size() > PICKS) {
          picks.pollLastEntry();
        }
      }
    }
    sums.add(sum);
  }

  private String content(TableRow row) {
    String content = bounded(row.required(Column.CONTENT));
    try {
      readOtherwise |=
          space.urlIds()
              && (content.contains("#")
                  || (content.contains("?")
                      && (space.params() != null
                          || !PageIds.withoutTrackers(content, null).equals(content))));
      return space.urlIds() ? bounded(PageIds.normalise(content, space.params())) : content;
    } catch (Problem refusal) {
      throw new BadLine(refusal.detail(), content);
    }
  }

  private static Set<String> tags(TableRow row) {
    String cell = bounded(row.text(Column.TAGS)).replace(Cells.LIST, "");
    if (cell.isEmpty()) {
      return Set.of();
    }
    Set<String> tags = new LinkedHashSet<>();
    if (cell.startsWith("[")) {
      try {
        for (JsonNode tag : JsonCells.JSON.readTree(cell)) {
          tags.add(tag.asText());
        }
      } catch (JsonProcessingException | NumberFormatException e) {
        throw new BadLine("the tags are not a JSON list", cell);
      }
    } else {
      // PostgreSQL writes an array as {a,b}.
      boolean braced = cell.startsWith("{") && cell.endsWith("}");
      TAGS.split(braced ? cell.substring(1, cell.length() - 1).replace("\"", "") : cell)
          .forEach(tags::add);
    }
    return tags;
  }

  private static String bounded(String cell) {
    if (cell.length() > MAX_CELL_CHARS) {
      throw new BadLine("a cell is longer than 16,384 characters", cell);
    }
    return cell;
  }

  private Item baseline(Sum sum) {
    Map<String, Long> fixed = counts(sum, Column.Role.FIXED);
    return Item.of(
        sum.firstLine(),
        new Item.Baseline(
            sum.content(),
            sum.day(),
            fixed.get(Column.VIEWS.name()),
            fixed.get(Column.LIKES.name()),
            counts(sum, Column.Role.KIND),
            counts(sum, Column.Role.COUNTER),
            sum.tags(),
            options.total() ? true : null));
  }

  private Map<String, Long> counts(Sum sum, Column.Role role) {
    Map<String, Long> counts = new LinkedHashMap<>();
    for (int i = 0; i < counted.size(); i++) {
      if (sum.counts()[i] != Sum.ABSENT && counted.get(i).role() == role) {
        counts.put(counted.get(i).name(), sum.counts()[i]);
      }
    }
    return counts;
  }
}
