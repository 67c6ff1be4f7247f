package dev.tally.api;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import dev.tally.async.Sequence;
import dev.tally.counter.Task;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Ids;
import dev.tally.model.Outcome;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tags, baselines, merges, deletes, erasures and the batches of imports. */
final class Edits {
  /** The largest integer that JavaScript holds exactly. */
  private static final long MAX_COUNT = (1L << 53) - 1;

  private static final int MAX_NAME_BYTES = 256;
  private static final Set<String> IMPORTED_FIELDS =
      Set.of("content", "views", "visitors", "likes", "kinds", "tags", "date", "total");

  private Edits() {}

  static Task<Answer.Content> tags(Input input) {
    String content = input.content();
    return then(
        input, new Edit.Tags(content, input.tags()), Reads.content(input.space(), content, null));
  }

  static Task<Answer.Content> baseline(Input input) {
    String content = input.content();
    return then(input, baseline(input, content), Reads.content(input.space(), content, null));
  }

  static Task<Answer.Totals> spaceBaseline(Input input) {
    return then(input, baseline(input, Ids.SPACE), Reads.totals(input.space()));
  }

  private static Edit.Baseline baseline(Input input, String content) {
    Fields fields = input.fields();
    Map<String, Long> counts = new HashMap<>();
    for (String measure : Counts.PLAIN_MEASURES) {
      if (fields.has(measure)) {
        counts.put(measure, fields.number(measure, 0, 0, MAX_COUNT));
      }
    }
    if (fields.has("kinds")) {
      Fields kinds = Fields.object("kinds", fields.value("kinds"));
      kinds.forEach(
          (name, value) -> {
            String kind = input.space().kind("each of kinds", name);
            counts.put(
                kind.equals(Counts.LIKE) ? Counts.LIKES : kind,
                kinds.number(name, 0, 0, MAX_COUNT));
          });
    }
    int day = input.day("date", RowKey.Count.ALL_TIME);
    if (day > input.today()) {
      throw Problem.invalid("date must not be after today");
    }
    return new Edit.Baseline(
        new RowKey.Count(content, day), Map.copyOf(counts), fields.flag("total"));
  }

  static Task<Answer.Content> merge(Input input) {
    String content = input.content();
    String into = input.content("into");
    if (into.equals(content)) {
      throw Problem.invalid("into must be another content");
    }
    return then(input, new Edit.Merge(content, into), Reads.content(input.space(), into, null));
  }

  static Task<Answer.Done> delete(Input input) {
    return then(
        input, new Edit.Delete(input.content()), counters -> succeededFuture(new Answer.Done()));
  }

  /** In every space, unless one is named. */
  static Task<Answer.Done> erase(Input input) {
    String user = input.fields().requiredText("user");
    // Nobody can act as an anonymous liker here, but one that a list shows can be erased.
    Ids.user("user", user.startsWith(Ids.ANONYMOUS) ? user.substring(1) : user);
    List<Edit> erase = List.of(new Edit.Erase(user));
    return counters -> {
      // From the store, which also knows the spaces that are no longer declared.
      Future<List<String>> spaces =
          input.fields().has("space")
              ? succeededFuture(List.of(input.space().name()))
              : counters.of(input.space()).bounded(counters::storedSpaces);
      Function<String, Future<?>> eraseIn =
          name ->
              counters
                  .ofStored(name, false)
                  .compose(counter -> counter.edit(List.of(), erase, null));
      return spaces
          .compose(
              names ->
                  Sequence.each(
                      Lists.partition(names, 8),
                      some -> Future.all(some.stream().map(eraseIn).toList())))
          .compose(erased -> counters.scrub())
          .map(new Answer.Done());
    };
  }

  private static <A> Task<A> then(Input input, Edit edit, Task<A> answer) {
    return counters ->
        counters
            .of(input.space())
            .edit(List.of(), List.of(edit), null)
            .compose(done -> answer.run(counters));
  }

  static Task<Answer.Progress> progress(Input input) {
    String name = name(input);
    return counters ->
        counters
            .of(input.space())
            .progress(name)
            .map(progress -> new Answer.Progress(progress.lines(), progress.digest()));
  }

  /**
   * The items and the progress land together, and only once for each line that a batch starts at.
   */
  static Task<Answer.Results> importBatch(Input input) {
    Fields fields = input.fields();
    long from = fields.number("from", 0, 0, MAX_COUNT);
    long lines = fields.number("lines", -1, from + 1, MAX_COUNT);
    if (lines < 0) {
      throw Problem.invalid("lines is required");
    }
    Edit.Progress progress =
        new Edit.Progress(
            name(input), lines, Ids.text("digest", fields.requiredText("digest"), MAX_NAME_BYTES));
    // No caller's key can hold a control character.
    String key = progress.name() + '\0' + from;
    Space space = input.space();
    if (fields.has("baselines")) {
      Batch<List<Edit>> batch = new Batch<>(input, "baselines", IMPORTED_FIELDS, Edits::imported);
      List<Edit> edits =
          Stream.concat(batch.valid().stream().flatMap(List::stream), Stream.of(progress)).toList();
      return counters ->
          counters
              .of(space)
              .edit(List.of(), edits, key)
              .map(
                  outcomes ->
                      new Answer.Results(
                          applied(outcomes), batch.results(i -> Answers.result(Outcome.EDITED))));
    }
    Batch<Event> batch = new Batch<>(input, "events", Writes.EVENT_FIELDS, Input::event);
    return counters ->
        counters
            .of(space)
            .edit(batch.valid(), List.of(progress), key)
            .map(
                outcomes ->
                    new Answer.Results(
                        applied(outcomes), batch.results(i -> Answers.result(outcomes.get(i)))));
  }

  private static List<Edit> imported(Input item) {
    String content = item.content();
    Edit.Baseline baseline = baseline(item, content);
    List<Edit> edits = new ArrayList<>(baseline.counts().isEmpty() ? List.of() : List.of(baseline));
    if (item.fields().has("tags")) {
      edits.add(new Edit.Tags(content, item.tags()));
    }
    return edits;
  }

  private static boolean applied(List<Outcome> outcomes) {
    return outcomes.get(outcomes.size() - 1) == Outcome.EDITED;
  }

  private static String name(Input input) {
    return Ids.text("name", input.fields().requiredText("name"), MAX_NAME_BYTES);
  }
}
