package dev.tally.model;

import java.util.List;
import java.util.Optional;

/** What is counted. */
public record Measure(Type type, String name) {
  public static final Measure VIEWS = new Measure(Type.VIEWS, "views");
  public static final Measure VISITORS = new Measure(Type.VISITORS, "visitors");
  public static final Measure LIKES = new Measure(Type.KIND, "like");

  /** These have a field of their own in every row and answer, so no kind may have their labels. */
  public static final List<Measure> COLUMNS = List.of(VIEWS, VISITORS, LIKES);

  private static final String LIKES_LABEL = "likes";

  public enum Type {
    VIEWS,
    VISITORS,
    KIND
  }

  /** What a like of this kind counts as. */
  public static Measure ofKind(String kind) {
    return kind.equals(LIKES.name)
        ? LIKES
        : kind.equals(Like.VIEWED) ? VIEWS : new Measure(Type.KIND, kind);
  }

  /** The one of the {@link #COLUMNS} that has this label. */
  public static Optional<Measure> column(String label) {
    return COLUMNS.stream().filter(measure -> measure.label().equals(label)).findAny();
  }

  /** The reverse of {@link #label}. */
  public static Measure labelled(String label) {
    return column(label).orElseGet(() -> ofKind(label));
  }

  /** Its name in answers and in the stores. */
  public String label() {
    return equals(LIKES) ? LIKES_LABEL : name;
  }

  public boolean hasColumn() {
    return COLUMNS.contains(this);
  }

  /**
   * How far a row's baseline must rise to be possible. Views and visitors must not be below zero.
   * Likes can be withdrawn later, so of them the baseline itself must not be.
   */
  public long shortfall(long count, long baseline) {
    return switch (type) {
      case VIEWS, VISITORS -> Math.max(0, -count);
      case KIND -> Math.max(0, -baseline);
    };
  }

  @Override
  public String toString() {
    return label();
  }
}
