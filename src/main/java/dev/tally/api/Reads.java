package dev.tally.api;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.Task;
import dev.tally.model.Counts;
import dev.tally.model.Ids;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Live counts. */
public final class Reads {
  public static final int MAX_IDS = 200;

  private Reads() {}

  public static Task<Answer.Content> content(Space space, String id, @Nullable String user) {
    return counters ->
        counters
            .of(space)
            .read(List.of(id), user)
            .map(reading -> Answers.content(space, reading.contents().get(0), reading.stale()));
  }

  public static Task<Answer.Contents> contents(
      Space space, List<String> ids, @Nullable String user) {
    return counters ->
        counters
            .of(space)
            .read(ids, user)
            .map(
                reading ->
                    new Answer.Contents(
                        reading.contents().stream()
                            .map(content -> Answers.content(space, content, reading.stale()))
                            .toList(),
                        Answers.onlyTrue(reading.stale())));
  }

  static Task<Answer.Contents> contents(Input input) {
    return contents(input.space(), ids(input.space(), input.fields()), input.user());
  }

  /** From a repeated {@code id}, or a list {@code ids}. */
  public static List<String> ids(Space space, Fields fields) {
    if (!fields.has("id") && !fields.has("ids")) {
      throw Problem.invalid("id, or a list of ids, is required");
    } else if (fields.has("id") && fields.has("ids")) {
      throw Problem.invalid("id and ids must not be given together");
    }
    String name = fields.has("ids") ? "ids" : "id";
    List<String> ids = fields.texts(name);
    if (ids.size() > MAX_IDS) {
      throw Problem.invalid(name + " must be at most " + MAX_IDS + " ids");
    }
    return ids.stream().map(id -> Ids.content(space, name, id)).toList();
  }

  public static Task<Answer.Totals> totals(Space space) {
    return counters ->
        counters
            .of(space)
            .read(List.of(Ids.SPACE), null)
            .map(
                reading -> {
                  Counts counts = reading.contents().get(0).counts();
                  return new Answer.Totals(
                      counts.views(),
                      counts.visitors(),
                      counts.likes(),
                      Answers.kinds(space, counts, null),
                      Answers.onlyTrue(reading.stale()));
                });
  }

  static Task<Answer.Spaces> spaces(Input input) {
    return counters ->
        succeededFuture(
            new Answer.Spaces(
                input.api().settings().spaces().values().stream().map(Answers::rules).toList()));
  }
}
