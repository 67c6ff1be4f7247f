package dev.tally.imports.columns;

/** What a column of a table means. Besides the constants, each kind of like can have one. */
public record Column(String name, boolean countsKind) {
  public static final Column CONTENT = new Column("content", false);
  public static final Column USER = new Column("user", false);
  public static final Column IP = new Column("ip", false);
  public static final Column AGENT = new Column("agent", false);
  public static final Column DATE = new Column("date", false);
  public static final Column TIME = new Column("time", false);
  public static final Column KIND = new Column("kind", false);
  public static final Column LIKED = new Column("liked", false);
  public static final Column VIEWS = new Column("views", false);
  public static final Column LIKES = new Column("likes", false);
  public static final Column TAGS = new Column("tags", false);
  public static final Column QUERY = new Column("query", false);
  public static final Column HOST = new Column("host", false);
  public static final Column FORWARDED = new Column("forwarded", false);
  public static final Column REQUEST = new Column("request", false);
  public static final Column METHOD = new Column("method", false);
  public static final Column STATUS = new Column("status", false);

  /** By hand, since it is asked a dozen times for each row. */
  @Override
  public int hashCode() {
    return name.hashCode();
  }

  public boolean isCount() {
    return countsKind || equals(VIEWS) || equals(LIKES);
  }
}
