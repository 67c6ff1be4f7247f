package dev.tally.api;

import dev.tally.command.ReadCommand;
import dev.tally.command.WriteCommand;
import dev.tally.counter.append.Write;
import dev.tally.counter.live.Effect;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Ids;
import dev.tally.model.Job;
import dev.tally.model.Measure;
import dev.tally.model.Outcome;
import dev.tally.model.Period;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Descriptions, baselines, merges, deletes, erasures and the batches of imports. */
final class Edits {
  /** The largest integer that JavaScript holds exactly. */
  private static final long MAX_COUNT = (1L << 53) - 1;

  private static final int MAX_NAME_BYTES = 256;
  private static final Set<String> IMPORTED_FIELDS =
      Set.of("content", "views", "visitors", "likes", "kinds", "counters", "tags", "date", "total");

  private Edits() {}

  static Future<Answer.Content> tags(Input input) {
    return describe(input, Edit.Describe.tags(input.content(), input.tags()));
  }

  static Future<Answer.Content> describe(Input input, Edit.Describe describe) {
    return apply(input, describe)
        .compose(done -> CountRequests.content(input, describe.content(), null));
  }

  static Future<Answer.Content> baseline(Input input) {
    String content = input.content();
    return apply(input, baseline(input, Subject.content(content)))
        .compose(done -> CountRequests.content(input, content, null));
  }

  static Future<Answer.Totals> spaceBaseline(Input input) {
    return apply(input, baseline(input, Subject.SPACE))
        .compose(done -> CountRequests.totals(input));
  }

  private static Edit.Baseline baseline(Input input, Subject subject) {
    Fields fields = input.fields();
    Map<Measure, Long> counts = new HashMap<>();
    for (Measure measure : Measure.COLUMNS) {
      if (fields.has(measure.label())) {
        counts.put(measure, fields.number(measure.label(), 0, 0, MAX_COUNT));
      }
    }
    if (fields.has("kinds")) {
      Fields kinds = Fields.object("kinds", fields.value("kinds"));
      kinds.forEach(
          (name, value) ->
              counts.put(
                  Measure.ofKind(input.space().kind("each of kinds", name)),
                  kinds.number(name, 0, 0, MAX_COUNT)));
    }
    if (fields.has("counters")) {
      Fields counters = Fields.object("counters", fields.value("counters"));
      counters.forEach(
          (name, value) ->
              counts.put(
                  Measure.ofCounter(input.space().counter("each of counters", name)),
                  counters.number(name, 0, -MAX_COUNT, MAX_COUNT)));
    }
    int day = input.day("date", input.today());
    if (day > input.today()) {
      throw Problem.invalid("date must not be after today");
    }
    Period period = fields.has("date") ? Period.day(day) : Period.ALL_TIME;
    return new Edit.Baseline(
        new RowKey.Count(subject, period), Map.copyOf(counts), fields.flag("total"));
  }

  static Future<Answer.Content> merge(Input input) {
    String content = input.content();
    String into = input.content("into");
    if (into.equals(content)) {
      throw Problem.invalid("into must be another content");
    }
    return apply(input, new Job.Merge(content, into))
        .compose(done -> CountRequests.content(input, into, null));
  }

  static Future<Answer.Done> delete(Input input) {
    return apply(input, new Job.Delete(input.content())).map(new Answer.Done());
  }

  /** In every space, unless one is named. */
  static Future<Answer.Done> erase(Input input) {
    String user = input.listedUser();
    return input.send(new WriteCommand.Erase(input.spaces(), user)).map(new Answer.Done());
  }

  private static Future<?> apply(Input input, Edit edit) {
    return input.send(new WriteCommand.Apply(input.space(), Write.of(edit)));
  }

  static Future<Answer.Progress> progress(Input input) {
    return input
        .send(new ReadCommand.Progress(input.space(), name(input)))
        .map(progress -> new Answer.Progress(progress.lines(), progress.digest()));
  }

  /**
   * The items and the progress land together, and only once for each line that a batch starts at.
   */
  static Future<Answer.Results> importBatch(Input input) {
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
    if (fields.has("baselines")) {
      Batch<List<Edit>> batch = new Batch<>(input, "baselines", Edits::imported);
      List<Edit> edits =
          Stream.concat(batch.valid().stream().flatMap(List::stream), Stream.of(progress)).toList();
      return input
          .send(new WriteCommand.Apply(input.space(), new Write(List.of(), edits, key)))
          .map(
              outcomes ->
                  new Answer.Results(
                      applied(outcomes), batch.results(i -> Answers.result(Outcome.EDITED))));
    }
    Batch<Event> batch = new Batch<>(input, "events", Input::event);
    return input
        .send(
            new WriteCommand.Apply(input.space(), new Write(batch.valid(), List.of(progress), key)))
        .map(
            outcomes ->
                new Answer.Results(
                    applied(outcomes), batch.results(i -> Answers.result(outcomes.get(i)))));
  }

  private static List<Edit> imported(Input item) {
    item.fields().refuseOthers(IMPORTED_FIELDS);
    String content = item.content();
    Edit.Baseline baseline = baseline(item, Subject.content(content));
    List<Edit> edits = new ArrayList<>(baseline.counts().isEmpty() ? List.of() : List.of(baseline));
    if (item.fields().has("tags")) {
      edits.add(Edit.Describe.tags(content, item.tags()));
    }
    return edits;
  }

  private static boolean applied(List<Effect> outcomes) {
    return outcomes.get(outcomes.size() - 1).outcome() == Outcome.EDITED;
  }

  private static String name(Input input) {
    return Ids.text("name", input.fields().requiredText("name"), MAX_NAME_BYTES);
  }
}
