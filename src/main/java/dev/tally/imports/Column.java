package dev.tally.imports;

/** What a column of a table means. Besides the constants, each kind of like can have one. */
record Column(String name, boolean countsKind) {
  static final Column CONTENT = new Column("content", false);
  static final Column USER = new Column("user", false);
  static final Column IP = new Column("ip", false);
  static final Column AGENT = new Column("agent", false);
  static final Column DATE = new Column("date", false);
  static final Column TIME = new Column("time", false);
  static final Column KIND = new Column("kind", false);
  static final Column LIKED = new Column("liked", false);
  static final Column VIEWS = new Column("views", false);
  static final Column LIKES = new Column("likes", false);
  static final Column TAGS = new Column("tags", false);

  boolean isCount() {
    return countsKind || equals(VIEWS) || equals(LIKES);
  }
}
