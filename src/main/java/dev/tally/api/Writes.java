package dev.tally.api;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.command.WriteCommand;
import dev.tally.counter.SpaceCounter;
import dev.tally.counter.append.Write;
import dev.tally.model.Counts;
import dev.tally.model.Event;
import dev.tally.model.Ids;
import dev.tally.model.Measure;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import io.vertx.core.Future;

/** Likes, views and counters. */
public final class Writes {

  private Writes() {}

  public static Future<Answer.Liked> wish(Input input, Event.Wish wish) {
    return input
        .send(new WriteCommand.Count(input.space(), wish))
        .map(
            counted -> {
              Outcome outcome = outcome(counted);
              return new Answer.Liked(
                  outcome.liked(),
                  outcome.changed(),
                  counts(counted).get(Measure.ofKind(wish.kind())),
                  counted.effect().replaced());
            });
  }

  public static Future<Answer.Viewed> view(Input input, Event view) {
    return input
        .send(new WriteCommand.Count(input.space(), view))
        .map(
            counted ->
                new Answer.Viewed(
                    outcome(counted) == Outcome.COUNTED,
                    Answers.result(counted.effect()).reason(),
                    counted.counts() == null ? null : counted.counts().views()));
  }

  static Future<Answer.Added> add(Input input) {
    Event.Add add = input.add("name");
    return input
        .send(new WriteCommand.Add(input.space(), add))
        .map(
            counted -> {
              outcome(counted);
              return new Answer.Added(counts(counted).get(Measure.ofCounter(add.counter())));
            });
  }

  /** Nothing moves from a user to themselves, as when someone logs in twice. */
  public static Future<Answer.Done> mergeUser(Input input, String user, String into) {
    if (Ids.ANONYMOUS_TOKEN.matcher(user).matches()) {
      throw Problem.invalid(
          "user is a browser's token, not a liker's id; POST /public/claim takes tokens");
    }
    return (user.equals(into)
            ? succeededFuture()
            : input.send(new WriteCommand.MergeUser(input.space(), user, into)))
        .map(new Answer.Done());
  }

  private static Counts counts(SpaceCounter.Counted counted) {
    if (counted.counts() == null) {
      throw Problem.unavailable("the store is away");
    }
    return counted.counts();
  }

  private static Outcome outcome(SpaceCounter.Counted counted) {
    if (counted.effect().outcome() == Outcome.KEY_REUSED) {
      throw Answers.KEY_REUSED;
    }
    return counted.effect().outcome();
  }

  static Future<Answer.Results> events(Input input) {
    Batch<Event> batch = new Batch<>(input, "events", Input::event);
    return input
        .send(new WriteCommand.Apply(input.space(), Write.of(batch.valid())))
        .map(
            outcomes ->
                new Answer.Results(null, batch.results(i -> Answers.result(outcomes.get(i)))));
  }

  /** Of every space, unless one is named. */
  static Future<Answer.Done> flush(Input input) {
    return input.send(new WriteCommand.Flush(input.spaces())).map(new Answer.Done());
  }
}
