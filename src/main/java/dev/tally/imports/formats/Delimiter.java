package dev.tally.imports.formats;

import com.google.common.base.Splitter;
import dev.tally.imports.input.BadLine;
import dev.tally.model.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Splits one record at a time, so that a stray quote costs one line and not the rest. */
final class Delimiter {
  private final String text;
  private final Splitter unquoted;
  private final CSVFormat quoted;

  Delimiter(String text, boolean trim) {
    if (text.isEmpty() || text.chars().anyMatch(c -> c == '"' || c == '\n' || c == '\r')) {
      throw Problem.invalid("--delimiter cannot be empty, or hold a quote or a line end");
    }
    this.text = text;
    Splitter splitter = text.length() == 1 ? Splitter.on(text.charAt(0)) : Splitter.on(text);
    unquoted = trim ? splitter.trimResults() : splitter;
    quoted = CSVFormat.RFC4180.builder().setDelimiter(text).setIgnoreSurroundingSpaces(trim).get();
  }

  /** The cells, or null if the quotes do not add up. */
  @Nullable List<String> split(String record) {
    if (record.indexOf('"') < 0) {
      return unquoted.splitToList(record);
    }
    try (CSVParser parser = CSVParser.parse(record, quoted)) {
      List<CSVRecord> records = parser.getRecords();
      return records.size() == 1 ? records.get(0).toList() : null;
    } catch (IOException | UncheckedIOException e) {
      return null;
    }
  }

  @Override
  public String toString() {
    return switch (text) {
      case "," -> "CSV";
      case "\t" -> "TSV";
      default -> "Table delimited by " + BadLine.quote(text);
    };
  }
}
