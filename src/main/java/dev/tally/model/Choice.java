package dev.tally.model;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import java.util.Map;
import java.util.Set;

/**
 * Kinds of which a user holds at most one on each content.
 *
 * @param weights by kind, in the order declared
 */
public record Choice(String name, ImmutableMap<String, Integer> weights) {
  public Set<String> kinds() {
    return weights.keySet();
  }

  public Measure measure() {
    return new Measure(Measure.Type.SCORE, name);
  }

  public long count(Counts counts) {
    return kinds().stream().mapToLong(kind -> counts.get(Measure.ofKind(kind))).sum();
  }

  public long score(Counts counts) {
    long score = 0;
    for (Map.Entry<String, Integer> kind : weights.entrySet()) {
      long count = counts.get(Measure.ofKind(kind.getKey()));
      score = LongMath.saturatedAdd(score, LongMath.saturatedMultiply(count, kind.getValue()));
    }
    return score;
  }
}
