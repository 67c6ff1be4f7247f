package dev.tally.model;

import java.util.List;
import java.util.Optional;

/** What is counted. */
public record Measure(Type type, String name) {
  public static final Measure VIEWS = new Measure(Type.VIEWS, "views");
  public static final Measure VISITORS = new Measure(Type.VISITORS, "visitors");
  public static final Measure LIKES = new Measure(Type.KIND, "like");

  /** How many contents have a tag. */
  public static final Measure CONTENTS = new Measure(Type.CONTENTS, "contents");

  /** Orders contents by their {@link Trending} score. It is no part of their counts. */
  public static final Measure HEAT = new Measure(Type.HEAT, "heat");

  /** These have a field of their own in every row and answer, so no kind may have their labels. */
  public static final List<Measure> COLUMNS = List.of(VIEWS, VISITORS, LIKES);

  private static final String LIKES_LABEL = "likes";

  public enum Type {
    VIEWS(""),
    VISITORS(""),
    KIND(""),
    COUNTER("counter\t"),
    /** The sum of a choice's weights. */
    SCORE("score\t"),
    /** The last hour in which another measure fell; see {@link Measure#fall}. */
    FALL("fall\t"),
    CONTENTS("tag\t"),
    HEAT("trend\t");

    /** No name holds a tab, so a kind's label never begins with one of these. */
    private final String prefix;

    Type(String prefix) {
      this.prefix = prefix;
    }
  }

  /** What a like of this kind counts as. */
  public static Measure ofKind(String kind) {
    return kind.equals(LIKES.name)
        ? LIKES
        : kind.equals(Like.VIEWED) ? VIEWS : new Measure(Type.KIND, kind);
  }

  public static Measure ofCounter(String name) {
    return new Measure(Type.COUNTER, name);
  }

  /** The one of the {@link #COLUMNS} that has this label. */
  public static Optional<Measure> column(String label) {
    return COLUMNS.stream().filter(measure -> measure.label().equals(label)).findAny();
  }

  /** The reverse of {@link #label}. */
  public static Measure labelled(String label) {
    for (Type type : Type.values()) {
      if (!type.prefix.isEmpty() && label.startsWith(type.prefix)) {
        return new Measure(type, label.substring(type.prefix.length()));
      }
    }
    return column(label).orElseGet(() -> ofKind(label));
  }

  /** Its name in the stores. */
  public String label() {
    return equals(LIKES) ? LIKES_LABEL : type.prefix.isEmpty() ? name : type.prefix + name;
  }

  public boolean hasColumn() {
    return COLUMNS.contains(this);
  }

  /** The field that the stores index for it alone; empty if it shares an index with the kinds. */
  public Optional<String> indexedField() {
    return hasColumn() ? Optional.of(label()) : equals(HEAT) ? Optional.of(name) : Optional.empty();
  }

  /**
   * A day's count is the most that any of its hours can have, unless this measure has fallen. The
   * ranking of the last 24 hours finds such contents by this one.
   */
  public Measure fall() {
    return new Measure(Type.FALL, label());
  }

  /** Whether a flush works it out from the rest of its row, so that sums of it mean nothing. */
  public boolean isDerived() {
    return type == Type.SCORE || type == Type.FALL;
  }

  /**
   * How far a row's baseline must rise to be possible. Views and visitors must not be below zero.
   * Likes can be withdrawn later, so of them the baseline itself must not be.
   */
  public long shortfall(long count, long baseline) {
    return switch (type) {
      case VIEWS, VISITORS -> Math.max(0, -count);
      case KIND -> Math.max(0, -baseline);
      case COUNTER, SCORE, FALL, CONTENTS, HEAT -> 0;
    };
  }

  @Override
  public String toString() {
    return equals(LIKES) ? LIKES_LABEL : name;
  }
}
