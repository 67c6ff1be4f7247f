package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.formats.JsonCells;
import dev.tally.imports.input.BadLine;
import dev.tally.text.Crawlers;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * One event or baseline, ready to send.
 *
 * <p>An import is recognised by the bytes of its items. A change in how they are written makes
 * every file that was imported before look new.
 *
 * @param cells the row that it came from, by which a row that was cut short is known later
 * @param agent that of a view without a user, by which the service tells a crawler
 * @param ended as in {@link Line}
 * @param more whether the next item is of the same row, which the summary counts once
 */
@SuppressWarnings("ArrayRecordComponent") // Items are hashed by their bytes, and never compared.
record Item(
    long line,
    byte[] json,
    long at,
    String agent,
    Collection<String> cells,
    boolean ended,
    boolean more) {
  static final String CRAWL = "a crawler";
  static final long UNDATED = -1;

  boolean isCrawl() {
    return !agent.isEmpty() && Crawlers.matches(agent);
  }

  boolean isUnlike() {
    return new String(json, UTF_8).startsWith("{\"type\":\"unlike\"");
  }

  Item withMore() {
    return new Item(line, json, at, agent, cells, ended, true);
  }

  String cellText() {
    return String.join("\0", cells);
  }

  @Override
  public String toString() {
    return "line " + line + ": " + BadLine.printable(new String(json, UTF_8));
  }

  /** Writes an item's JSON object. */
  static final class Builder {
    private final StringBuilder json = new StringBuilder(160).append('{');
    private long at = UNDATED;

    /** Leaves the field out if {@code value} is empty. */
    Builder text(String name, String value) {
      return value.isEmpty() ? this : name(name).quoted(value);
    }

    Builder number(String name, long value) {
      name(name).json.append(value);
      return this;
    }

    Builder yes(String name) {
      name(name).json.append(true);
      return this;
    }

    Builder at(long epochMillis) {
      at = epochMillis;
      // The service takes a small number for seconds.
      return epochMillis == 0 || epochMillis >= Times.FIRST_EPOCH_MILLIS
          ? number("at", epochMillis)
          : text("at", Instant.ofEpochMilli(epochMillis).toString());
    }

    Builder list(String name, Collection<String> values) {
      name(name).json.append(JsonCells.JSON.valueToTree(values).toString());
      return this;
    }

    Builder numbers(String name, Map<String, Long> values) {
      name(name).json.append(JsonCells.JSON.valueToTree(values).toString());
      return this;
    }

    Item build(long line) {
      return new Item(line, bytes(), at, "", List.of(), true, false);
    }

    Item build(TableRow row, String agent) {
      return new Item(row.line(), bytes(), at, agent, row.meant(), row.cells().ended(), false);
    }

    private byte[] bytes() {
      return json.append('}').toString().getBytes(UTF_8);
    }

    private Builder name(String name) {
      json.append(json.length() > 1 ? ",\"" : "\"").append(name).append("\":");
      return this;
    }

    private Builder quoted(String value) {
      JsonStringEncoder.getInstance().quoteAsString(value, json.append('"'));
      json.append('"');
      return this;
    }
  }
}
