package dev.tally.api;

import static io.vertx.core.Future.failedFuture;

import dev.tally.counter.SpaceCounter;
import dev.tally.counter.Task;
import dev.tally.model.Event;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.Set;

/** Likes and views. */
public final class Writes {
  static final Set<String> EVENT_FIELDS =
      Set.of("type", "content", "user", "kind", "ip", "agent", "at", "key");

  private Writes() {}

  public static Task<Answer.Liked> wish(Space space, Event.Wish wish) {
    return counters ->
        count(counters.of(space), wish)
            .map(
                counted -> {
                  if (counted.counts() == null) {
                    throw Problem.unavailable("the store is away");
                  }
                  return new Answer.Liked(
                      counted.outcome().liked(),
                      counted.outcome().changed(),
                      counted.counts().get(wish.kind()));
                });
  }

  public static Task<Answer.Viewed> view(Space space, Event view) {
    return counters ->
        count(counters.of(space), view)
            .map(
                counted -> {
                  Answer.Result result = Answers.result(counted.outcome());
                  return new Answer.Viewed(
                      counted.outcome() == Outcome.COUNTED,
                      result.reason(),
                      counted.counts() == null ? null : counted.counts().views());
                });
  }

  private static Future<SpaceCounter.Counted> count(SpaceCounter counter, Event event) {
    Future<SpaceCounter.Counted> counted = counter.count(event);
    return event.key() == null
        ? counted
        : counted.compose(
            result ->
                result.outcome() == Outcome.KEY_REUSED
                    ? failedFuture(Answers.KEY_REUSED)
                    : counted);
  }

  static Task<Answer.Results> events(Input input) {
    Batch<Event> batch = new Batch<>(input, "events", EVENT_FIELDS, Input::event);
    Space space = input.space();
    return counters ->
        counters
            .of(space)
            .count(batch.valid())
            .map(
                outcomes ->
                    new Answer.Results(null, batch.results(i -> Answers.result(outcomes.get(i)))));
  }

  /** Of every space, unless one is named. */
  static Task<Answer.Done> flush(Input input) {
    return counters ->
        (input.fields().has("space") ? counters.of(input.space()).flush(false) : counters.flush())
            .map(new Answer.Done());
  }
}
