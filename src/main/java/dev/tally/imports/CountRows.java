package dev.tally.imports;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tally.model.PageIds;
import dev.tally.model.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The baselines in a table. Rows of one content and day are summed, so all are read first. */
final class CountRows {
  /** Far above the service's limits; it keeps a sum small enough to hold and to write. */
  private static final int MAX_CELL_CHARS = 16_384;

  private static final Splitter TAGS =
      Splitter.on(CharMatcher.anyOf(",;|")).trimResults().omitEmptyStrings();

  private final List<Column> counted = new ArrayList<>(List.of(Column.VIEWS, Column.LIKES));
  private final SpaceRules space;
  private final ImportOptions options;
  private final Times times;
  private final Numbers numbers;
  private final Sums sums;
  private final Hasher hasher = Hashing.murmur3_128().newHasher();

  CountRows(
      List<TableRow> sample, Times times, SpaceRules space, ImportOptions options, Sums sums) {
    this.space = space;
    this.options = options;
    this.times = times;
    this.sums = sums;
    space.kinds().stream()
        .filter(kind -> !kind.equals("like"))
        .forEach(kind -> counted.add(new Column(kind, true)));
    numbers =
        Numbers.of(
            sample.stream().flatMap(row -> counted.stream().map(row::get)).toList(),
            options.decimal());
  }

  /** Sums every row, and returns a digest of them all. */
  String read(Lookahead<TableRow> rows, Summary summary) {
    for (TableRow row = rows.next(); row != null; row = rows.next()) {
      try {
        add(row);
      } catch (BadLine fault) {
        summary.bad(row.line(), fault);
      }
    }
    return hasher.hash().toString();
  }

  Lookahead.Source<Item> baselines() {
    Lookahead.Source<Sum> sorted = sums.sorted();
    return () -> {
      Sum sum = sorted.next();
      return sum == null ? null : baseline(sum);
    };
  }

  private void add(TableRow row) {
    String content = content(row);
    long[] counts = new long[counted.size()];
    boolean any = false;
    for (int i = 0; i < counts.length; i++) {
      String cell = row.get(counted.get(i));
      counts[i] = cell.isEmpty() ? Sum.ABSENT : numbers.count(cell, row.line());
      any |= !cell.isEmpty();
    }
    Set<String> tags = tags(row);
    if (!any && tags.isEmpty()) {
      throw new BadLine("no count and no tag", content);
    }
    String day =
        any && row.cells().containsKey(Column.DATE)
            ? times.day(row.required(Column.DATE), space.zone()).toString()
            : "";
    if (!day.isEmpty() && !tags.isEmpty()) {
      // Tags belong to the content: those of one day must not replace those of another.
      long[] none = new long[counts.length];
      Arrays.fill(none, Sum.ABSENT);
      add(new Sum(content, "", row.line(), none, tags));
      tags = Set.of();
    }
    add(new Sum(content, day, row.line(), counts, tags));
  }

  private void add(Sum sum) {
    hasher.putUnencodedChars(sum.content).putChar('\0').putUnencodedChars(sum.day);
    for (int i = 0; i < sum.counts.length; i++) {
      if (sum.counts[i] != Sum.ABSENT) {
        hasher.putUnencodedChars(counted.get(i).name()).putLong(sum.counts[i]);
      }
    }
    sum.tags.forEach(tag -> hasher.putUnencodedChars(tag).putChar('\0'));
    sums.add(sum);
  }

  private String content(TableRow row) {
    String content = bounded(row.required(Column.CONTENT));
    try {
      return space.urlIds() ? bounded(PageIds.normalise(content, space.params())) : content;
    } catch (Problem refusal) {
      throw new BadLine(refusal.detail(), content);
    }
  }

  private static Set<String> tags(TableRow row) {
    String cell = bounded(row.text(Column.TAGS));
    if (cell.isEmpty()) {
      return Set.of();
    }
    Set<String> tags = new LinkedHashSet<>();
    if (cell.startsWith("[")) {
      try {
        for (JsonNode tag : JsonTable.JSON.readTree(cell)) {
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
    Item.Builder baseline = new Item.Builder().text("content", sum.content).text("date", sum.day);
    Map<String, Long> kinds = new LinkedHashMap<>();
    for (int i = 0; i < sum.counts.length; i++) {
      Column column = counted.get(i);
      if (sum.counts[i] != Sum.ABSENT && column.countsKind()) {
        kinds.put(column.name(), sum.counts[i]);
      } else if (sum.counts[i] != Sum.ABSENT) {
        baseline.number(column.name(), sum.counts[i]);
      }
    }
    if (!kinds.isEmpty()) {
      baseline.numbers("kinds", kinds);
    }
    if (!sum.tags.isEmpty()) {
      baseline.list("tags", sum.tags);
    }
    return (options.total() ? baseline.yes("total") : baseline).build(sum.firstLine);
  }
}
