package dev.tally.api;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.command.CounterClient;
import dev.tally.command.ReadCommand;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Counts;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Live counts. */
public final class Reads {
  private Reads() {}

  static Future<Answer.Content> content(Input input, String id, @Nullable String user) {
    return read(input, Subject.content(id), user)
        .map(reading -> Answers.content(input.space(), reading.contents().get(0), reading.stale()));
  }

  public static Future<Answer.Contents> contents(
      Input input, List<String> ids, @Nullable String user) {
    return contents(input.client(), input.space(), ids, user);
  }

  public static Future<Answer.Contents> contents(
      CounterClient client, Space space, List<String> ids, @Nullable String user) {
    return client
        .send(new ReadCommand.LiveCounts(space, ids.stream().map(Subject::content).toList(), user))
        .map(
            reading ->
                new Answer.Contents(
                    reading.contents().stream()
                        .map(content -> Answers.content(space, content, reading.stale()))
                        .toList(),
                    Answers.onlyTrue(reading.stale())));
  }

  public static Future<Answer.Totals> totals(Input input) {
    return read(input, Subject.SPACE, null)
        .map(
            reading -> {
              Counts counts = reading.contents().get(0).counts();
              return new Answer.Totals(
                  counts.views(),
                  counts.visitors(),
                  counts.likes(),
                  Answers.kinds(input.space(), counts, null),
                  Answers.onlyTrue(reading.stale()));
            });
  }

  public static Future<Counts> counts(Input input, Subject subject) {
    return read(input, subject, null).map(reading -> reading.contents().get(0).counts());
  }

  private static Future<SpaceCounter.Reading> read(
      Input input, Subject subject, @Nullable String user) {
    return input.send(new ReadCommand.LiveCounts(input.space(), List.of(subject), user));
  }

  static Future<Answer.Spaces> spaces(Input input) {
    return succeededFuture(
        new Answer.Spaces(
            input.api().settings().spaces().values().stream().map(Answers::rules).toList()));
  }
}
