package dev.tally.api;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import dev.tally.command.CounterClient;
import dev.tally.command.ReadCommand;
import dev.tally.counter.Content;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Counts;
import dev.tally.model.Measure;
import dev.tally.model.Place;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Live counts. */
public final class CountRequests {
  private static final int MAX_RECENT = 10;
  private static final int LISTS_AT_ONCE = 10;

  private CountRequests() {}

  /** As {@link #contents}, with the newest likers if the request asks for them. */
  static Future<Answer.Contents> withRecent(Input input, List<String> ids) {
    int recent = (int) input.fields().number("recent", 0, 0, MAX_RECENT);
    if (recent == 0) {
      return contents(input, ids, input.user());
    }
    Space space = input.space();
    String kind = input.kind();
    return read(input.client(), space, ids, input.user())
        .compose(
            reading -> {
              Map<String, List<Answer.Liker>> likers = new HashMap<>();
              return Sequence.inGroups(
                      reading.contents(),
                      LISTS_AT_ONCE,
                      content ->
                          newestLikers(input, content, kind, recent)
                              .onSuccess(some -> likers.put(content.id(), some)))
                  .map(done -> answer(space, reading, likers));
            });
  }

  private static Future<List<Answer.Liker>> newestLikers(
      Input input, Content content, String kind, int limit) {
    return content.counts().get(Measure.ofKind(kind)) == 0
        ? succeededFuture(List.of())
        : input
            .send(
                new ReadCommand.Likes(
                    input.space(), Indexes.Side.CONTENT, content.id(), kind, Place.TOP, limit))
            .map(page -> Answers.likers(page.likes()));
  }

  static Future<Answer.Content> content(Input input) {
    return input.fields().has("recent")
        ? withRecent(input, List.of(input.content())).map(read -> read.items().get(0))
        : content(input, input.content(), input.user());
  }

  /** The space's, which are live, or a tag's, which are stored. */
  static Future<Answer.Totals> spaceOrTagTotals(Input input) {
    String tag = input.tag();
    return tag == null
        ? totals(input)
        : input
            .send(new ReadCommand.StoredTotal(input.space(), new Subject.Tag(tag)))
            .map(
                row ->
                    Answers.totals(
                        input.space(), row.counts(), row.counts().get(Measure.CONTENTS), false));
  }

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
    return read(client, space, ids, user).map(reading -> answer(space, reading, Map.of()));
  }

  private static Future<SpaceCounter.Reading> read(
      CounterClient client, Space space, List<String> ids, @Nullable String user) {
    return client.send(
        new ReadCommand.LiveCounts(space, ids.stream().map(Subject::content).toList(), user));
  }

  private static Answer.Contents answer(
      Space space, SpaceCounter.Reading reading, Map<String, List<Answer.Liker>> likers) {
    return new Answer.Contents(
        reading.contents().stream()
            .map(
                content ->
                    Answers.content(space, content, likers.get(content.id()), reading.stale()))
            .toList(),
        Answers.onlyTrue(reading.stale()));
  }

  public static Future<Answer.Totals> totals(Input input) {
    return read(input, Subject.SPACE, null)
        .map(
            reading ->
                Answers.totals(
                    input.space(), reading.contents().get(0).counts(), null, reading.stale()));
  }

  public static Future<Counts> counts(Input input, Subject subject) {
    return read(input, subject, null).map(reading -> reading.contents().get(0).counts());
  }

  private static Future<SpaceCounter.Reading> read(
      Input input, Subject subject, @Nullable String user) {
    return input.send(new ReadCommand.LiveCounts(input.space(), List.of(subject), user));
  }
}
