package dev.tally.counter.live;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.tally.model.Like;
import dev.tally.model.Outcome;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an event did.
 *
 * @param replaced the kind of the same choice that a like withdrew
 */
public record Effect(Outcome outcome, @Nullable String replaced) {
  private static final Map<Outcome, Effect> PLAIN =
      Maps.immutableEnumMap(
          Maps.toMap(List.of(Outcome.values()), outcome -> new Effect(outcome, null)));

  public static Effect of(Outcome outcome) {
    return requireNonNull(PLAIN.get(outcome));
  }

  static Effect of(WindowLikes.Step step) {
    return of(step.wish().kind(), step.before(), step.state());
  }

  static Effect of(String kind, Like before, Like after) {
    Outcome outcome = Outcome.of(before.holds(kind), after.holds(kind));
    return outcome == Outcome.LIKED && before.held() != null
        ? new Effect(outcome, before.held().kind())
        : of(outcome);
  }
}
