package dev.tally.model;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The numbers of a subject in a period.
 *
 * @param others the measures that have no column; never holds a zero
 */
public record Counts(long views, long visitors, long likes, Map<Measure, Long> others) {
  public static final Counts ZERO = new Counts(0, 0, 0, Map.of());

  public static Counts of(Measure measure, long count) {
    if (measure.equals(Measure.VIEWS)) {
      return new Counts(count, 0, 0, Map.of());
    } else if (measure.equals(Measure.VISITORS)) {
      return new Counts(0, count, 0, Map.of());
    } else if (measure.equals(Measure.LIKES)) {
      return new Counts(0, 0, count, Map.of());
    }
    return count == 0 ? ZERO : new Counts(0, 0, 0, Map.of(measure, count));
  }

  public static Counts of(Map<Measure, Long> measures) {
    return measures.entrySet().stream()
        .map(each -> of(each.getKey(), each.getValue()))
        .reduce(ZERO, Counts::plus);
  }

  /** The reverse of {@link #byLabel}. */
  public static Counts labelled(Map<String, Long> labelled) {
    return labelled.entrySet().stream()
        .map(each -> of(Measure.labelled(each.getKey()), each.getValue()))
        .reduce(ZERO, Counts::plus);
  }

  /** The numbers that are not zero. */
  public Map<Measure, Long> measures() {
    if (isZero()) {
      return Map.of();
    }
    Map<Measure, Long> measures = new HashMap<>(others);
    Measure.COLUMNS.stream()
        .filter(column -> get(column) != 0)
        .forEach(column -> measures.put(column, get(column)));
    return measures;
  }

  /** The same by label, in order, so that equal counts are stored as equal text. */
  public SortedMap<String, Long> byLabel() {
    SortedMap<String, Long> labelled = new TreeMap<>();
    measures().forEach((measure, count) -> labelled.put(measure.label(), count));
    return labelled;
  }

  public long get(Measure measure) {
    if (measure.equals(Measure.VIEWS)) {
      return views;
    } else if (measure.equals(Measure.VISITORS)) {
      return visitors;
    }
    return measure.equals(Measure.LIKES) ? likes : others.getOrDefault(measure, 0L);
  }

  public Counts only(Predicate<Measure> wanted) {
    return of(Maps.filterKeys(measures(), wanted::test));
  }

  public Counts plus(Counts other) {
    return other.isZero() ? this : isZero() ? other : combine(other, 1);
  }

  public Counts minus(Counts other) {
    return other.isZero() ? this : combine(other, -1);
  }

  public Counts negated() {
    return ZERO.minus(this);
  }

  /** Without the measures that are {@link Measure#isDerived}. */
  public Counts counted() {
    return others.isEmpty() || others.keySet().stream().noneMatch(Measure::isDerived)
        ? this
        : only(measure -> !measure.isDerived());
  }

  /** How far adding these can take any sum away from zero, or the largest long. */
  public long reach() {
    return counted().measures().entrySet().stream()
        .filter(each -> each.getValue() > 0 || each.getKey().type() == Measure.Type.COUNTER)
        .mapToLong(each -> Math.abs(each.getValue()))
        .reduce(0, LongMath::saturatedAdd);
  }

  public boolean isZero() {
    return views == 0 && visitors == 0 && likes == 0 && others.isEmpty();
  }

  /** Every vote and every addition comes here several times, so no map is made on the way. */
  @SuppressWarnings({"unchecked", "rawtypes"}) // An array of a generic type.
  private Map<Measure, Long> combine(Map<Measure, Long> changes, int sign) {
    Map.Entry<Measure, Long>[] sums = new Map.Entry[others.size() + changes.size()];
    int size = 0;
    for (Map.Entry<Measure, Long> kept : others.entrySet()) {
      if (!changes.containsKey(kept.getKey())) {
        sums[size++] = kept;
      }
    }
    for (Map.Entry<Measure, Long> change : changes.entrySet()) {
      long sum = others.getOrDefault(change.getKey(), 0L) + sign * change.getValue();
      if (sum != 0) {
        sums[size++] = Map.entry(change.getKey(), sum);
      }
    }
    return Map.ofEntries(Arrays.copyOf(sums, size));
  }

  private Counts combine(Counts other, int sign) {
    Map<Measure, Long> sums = other.others.isEmpty() ? others : combine(other.others, sign);
    return new Counts(
        views + sign * other.views,
        visitors + sign * other.visitors,
        likes + sign * other.likes,
        sums);
  }
}
