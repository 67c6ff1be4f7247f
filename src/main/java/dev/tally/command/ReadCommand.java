package dev.tally.command;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.SpaceCounter;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.query.Changes;
import dev.tally.query.LikeLists;
import dev.tally.query.Rankings;
import dev.tally.store.Indexes;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The commands that only ask. */
public sealed interface ReadCommand<R> extends Command<R> {
  /**
   * @param user whose likes are wanted too
   */
  record LiveCounts(Space space, List<Subject> subjects, @Nullable String user)
      implements ReadCommand<SpaceCounter.Reading> {
    @Override
    public Future<SpaceCounter.Reading> run(Target target) {
      return target.of(space).read(subjects, user);
    }
  }

  record Likes(Space space, Indexes.Side side, String subject, String kind, Place below, int limit)
      implements ReadCommand<LikeLists.Page> {
    @Override
    public Future<LikeLists.Page> run(Target target) {
      return new LikeLists(target.of(space), side, subject, kind).page(below, limit);
    }
  }

  /** Counts for each epoch day, both ends included; zeros where nothing happened. */
  record Days(Space space, Subject subject, int from, int to) implements ReadCommand<List<Counts>> {
    @Override
    public Future<List<Counts>> run(Target target) {
      return target
          .of(space)
          .storedDays(subject, from, to)
          .map(
              rows ->
                  IntStream.rangeClosed(from, to)
                      .mapToObj(day -> rows.count(RowKey.Count.day(subject, day)).counts())
                      .toList());
    }
  }

  record Top(Space space, Rankings.Query query, int places, boolean stranger)
      implements ReadCommand<List<Indexes.Rank>> {
    @Override
    public Future<List<Indexes.Rank>> run(Target target) {
      return target.rankings().top(target.of(space), query, places, stranger);
    }
  }

  record Changed(Space space, Changes.Cursor cursor, int limit)
      implements ReadCommand<Changes.Page> {
    @Override
    public Future<Changes.Page> run(Target target) {
      return Changes.after(target.of(space), cursor, limit);
    }
  }

  /** The last window of each space that this node knows to be in the store. */
  record FlushedWindows() implements ReadCommand<Map<Space, Long>> {
    @Override
    public Future<Map<Space, Long>> run(Target target) {
      return succeededFuture(
          target.counters().all().stream()
              .collect(
                  Collectors.toUnmodifiableMap(SpaceCounter::space, SpaceCounter::flushedUpTo)));
    }
  }

  record Progress(Space space, String name) implements ReadCommand<Edit.Progress> {
    @Override
    public Future<Edit.Progress> run(Target target) {
      return target.of(space).progress(name);
    }
  }

  record HashingSecret(Space space) implements ReadCommand<Secret> {
    @Override
    public Future<Secret> run(Target target) {
      return succeededFuture(target.of(space).secret());
    }
  }
}
