package dev.tally.imports.columns;

import dev.tally.imports.input.SpaceRules;
import java.util.List;
import java.util.stream.Stream;

/** What a column of a table means. Besides the constants, each kind and counter can have one. */
public record Column(String name, Role role) {
  /** Whether every space has the column, or it counts what one declares. */
  public enum Role {
    FIXED,
    KIND,
    COUNTER
  }

  public static final Column CONTENT = new Column("content", Role.FIXED);
  public static final Column USER = new Column("user", Role.FIXED);
  public static final Column IP = new Column("ip", Role.FIXED);
  public static final Column AGENT = new Column("agent", Role.FIXED);
  public static final Column DATE = new Column("date", Role.FIXED);
  public static final Column TIME = new Column("time", Role.FIXED);
  public static final Column KIND = new Column("kind", Role.FIXED);
  public static final Column SCORE = new Column("score", Role.FIXED);
  public static final Column LIKED = new Column("liked", Role.FIXED);
  public static final Column VIEWS = new Column("views", Role.FIXED);
  public static final Column LIKES = new Column("likes", Role.FIXED);
  public static final Column TAGS = new Column("tags", Role.FIXED);
  public static final Column QUERY = new Column("query", Role.FIXED);
  public static final Column HOST = new Column("host", Role.FIXED);
  public static final Column FORWARDED = new Column("forwarded", Role.FIXED);
  public static final Column REQUEST = new Column("request", Role.FIXED);
  public static final Column METHOD = new Column("method", Role.FIXED);
  public static final Column STATUS = new Column("status", Role.FIXED);

  /** The counts that a space declares. Imports are recognised in part by this order. */
  public static List<Column> declaredBy(SpaceRules space) {
    return Stream.concat(
            space.kinds().stream()
                .filter(kind -> !kind.equals("like"))
                .map(kind -> new Column(kind, Role.KIND)),
            space.counters().stream().map(counter -> new Column(counter, Role.COUNTER)))
        .toList();
  }

  /** By hand, since it is asked a dozen times for each row. */
  @Override
  public int hashCode() {
    return name.hashCode();
  }

  public boolean isCount() {
    return role != Role.FIXED || equals(VIEWS) || equals(LIKES);
  }
}
