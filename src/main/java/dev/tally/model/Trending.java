package dev.tally.model;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.DoubleMath;
import java.time.Duration;
import java.util.Map;

/**
 * How events add up to a score that halves with time. A row keeps its heat: the logarithm of the
 * score as it would have been in 1970. That orders contents as their scores do at any time, and
 * changes only when the row does.
 */
public record Trending(Duration halfLife, Map<Measure, Double> weights) {
  public static final Trending DEFAULT =
      new Trending(Duration.ofHours(6), ImmutableMap.of(Measure.VIEWS, 1.0, Measure.LIKES, 10.0));

  /** The heat of a score of zero. */
  public static final long COLD = 0;

  /** After this many half-lives an event is a millionth of its weight, and counts as nothing. */
  private static final int HALF_LIVES = 20;

  private static final double HEAT_PER_DOUBLING = 0x1p32;

  /** What is left of a sum below this share of its terms is rounding. */
  private static final double ROUNDING = 1e-7;

  /** How old an event may be and still count in hours or here. */
  public long horizonMillis() {
    return Math.max(Moment.KEPT_QUARTERS * Moment.QUARTER_MILLIS, HALF_LIVES * halfLife.toMillis());
  }

  public double score(long heat, long now) {
    return heat == COLD ? 0 : Math.pow(2, heat / HEAT_PER_DOUBLING - halfLives(now));
  }

  /** Below this a content has no score worth the name. */
  public long leastHeat(long now) {
    return Math.max(COLD + 1, (long) ((halfLives(now) - HALF_LIVES) * HEAT_PER_DOUBLING));
  }

  /** The heat after these changes, which are by quarter. A score stops at zero. */
  public long heat(long before, Map<Integer, Counts> changes, long now) {
    double sum = score(before, now);
    double gross = sum;
    boolean changed = false;
    for (Map.Entry<Integer, Counts> change : changes.entrySet()) {
      double decay = Math.pow(2, halfLives(change.getKey() * Moment.QUARTER_MILLIS - now));
      for (Map.Entry<Measure, Double> weight : weights.entrySet()) {
        double term = decay * weight.getValue() * change.getValue().get(weight.getKey());
        sum += term;
        gross += Math.abs(term);
        changed |= term != 0;
      }
    }
    if (!changed) {
      return before;
    }
    return sum <= ROUNDING * gross
        ? COLD
        : Math.max(COLD, Math.round((DoubleMath.log2(sum) + halfLives(now)) * HEAT_PER_DOUBLING));
  }

  /** The heat of the sum of two scores. */
  public long sum(long one, long other) {
    long high = Math.max(one, other);
    long low = Math.min(one, other);
    return low == COLD
        ? high
        : high
            + Math.round(
                DoubleMath.log2(1 + Math.pow(2, (low - high) / HEAT_PER_DOUBLING))
                    * HEAT_PER_DOUBLING);
  }

  private double halfLives(long millis) {
    return (double) millis / halfLife.toMillis();
  }
}
