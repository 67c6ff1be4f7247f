package dev.tally.model;

import com.google.common.math.LongMath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The numbers of a content or a space, for one day or all time.
 *
 * @param kinds the likes of every kind but {@link #LIKE}; never holds a zero
 */
public record Counts(long views, long visitors, long likes, Map<String, Long> kinds) {
  public static final Counts ZERO = new Counts(0, 0, 0, Map.of());

  public static final String VIEWS = "views";
  public static final String VISITORS = "visitors";
  public static final String LIKES = "likes";

  /** Every other measure is a kind, and no kind may have these names. */
  public static final List<String> PLAIN_MEASURES = List.of(VIEWS, VISITORS, LIKES);

  /** The kind that {@link #likes} counts. */
  public static final String LIKE = "like";

  /** One number by its name: views, visitors, likes or a kind. */
  public static Counts of(String measure, long count) {
    return switch (measure) {
      case VIEWS -> new Counts(count, 0, 0, Map.of());
      case VISITORS -> new Counts(0, count, 0, Map.of());
      case LIKES, LIKE -> new Counts(0, 0, count, Map.of());
      default -> count == 0 ? ZERO : new Counts(0, 0, 0, Map.of(measure, count));
    };
  }

  public static Counts of(Map<String, Long> measures) {
    Counts sum = ZERO;
    for (Map.Entry<String, Long> measure : measures.entrySet()) {
      sum = sum.plus(of(measure.getKey(), measure.getValue()));
    }
    return sum;
  }

  /** The numbers that are not zero, by name. */
  public Map<String, Long> measures() {
    if (isZero()) {
      return Map.of();
    }
    Map<String, Long> measures = new HashMap<>(kinds);
    PLAIN_MEASURES.stream()
        .filter(name -> get(name) != 0)
        .forEach(name -> measures.put(name, get(name)));
    return measures;
  }

  public long get(String measure) {
    return switch (measure) {
      case VIEWS -> views;
      case VISITORS -> visitors;
      case LIKES, LIKE -> likes;
      default -> kinds.getOrDefault(measure, 0L);
    };
  }

  public Counts plus(Counts other) {
    return other.isZero() ? this : isZero() ? other : combine(other, 1);
  }

  public Counts minus(Counts other) {
    return combine(other, -1);
  }

  /** The sum of the numbers above zero, or the largest long. */
  public long positiveSum() {
    return measures().values().stream()
        .filter(count -> count > 0)
        .reduce(0L, LongMath::saturatedAdd);
  }

  public boolean isZero() {
    return views == 0 && visitors == 0 && likes == 0 && kinds.isEmpty();
  }

  private Counts combine(Counts other, int sign) {
    Map<String, Long> sums = kinds;
    if (!other.kinds.isEmpty()) {
      Map<String, Long> merged = new HashMap<>(kinds);
      other.kinds.forEach((kind, count) -> merged.merge(kind, sign * count, Long::sum));
      merged.values().removeIf(count -> count == 0);
      sums = Map.copyOf(merged);
    }
    return new Counts(
        views + sign * other.views,
        visitors + sign * other.visitors,
        likes + sign * other.likes,
        sums);
  }
}
