package dev.tally.imports.formats;

import dev.tally.imports.input.Lookahead;
import dev.tally.model.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A file's rows, in any format. Lines that are no rows go to the summary. */
public abstract class Table implements Lookahead.Source<Cells> {
  /** Where the columns' names come from. */
  public enum Shape {
    NAMED,
    /** Each column is called by its number. */
    UNNAMED,
    /** By the keys of JSON objects, any of which a row may lack. */
    KEYED,
    /** By a log's format, whose words are sure. */
    LOG
  }

  private static final int MAX_COLUMNS = 2000;

  private final Shape shape;
  private final String format;
  private final List<String> header = new ArrayList<>();
  private final Map<String, Integer> places = new HashMap<>();

  /** The last line that has been read. */
  long reached;

  /** How many rows have been read, good or bad. Headers, titles and empty lines are none. */
  long records;

  Table(Shape shape, String format) {
    this.shape = shape;
    this.format = format;
  }

  public Shape shape() {
    return shape;
  }

  /** For people. */
  public String format() {
    return format;
  }

  /** The columns' names, which grow as later rows bring new ones. */
  public List<String> header() {
    return header;
  }

  public long records() {
    return records;
  }

  boolean has(String name) {
    return places.containsKey(name);
  }

  /** Sets the cell of a column, which is added if it is new. */
  void put(List<String> cells, String name, String value) {
    Integer place = places.get(name);
    if (place == null) {
      if (header.size() == MAX_COLUMNS) {
        throw Problem.invalid(
            "line " + reached + ": the file has more than 2,000 different fields");
      }
      place = header.size();
      places.put(name, place);
      header.add(name);
    }
    while (cells.size() <= place) {
      cells.add("");
    }
    cells.set(place, value);
  }
}
