package dev.tally.command;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.SpaceCounter;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Job;
import dev.tally.model.Measure;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.model.Trending;
import dev.tally.query.Basis;
import dev.tally.query.Changes;
import dev.tally.query.LikeLists;
import dev.tally.query.NewLikes;
import dev.tally.query.Rankings;
import dev.tally.query.TextSearch;
import dev.tally.query.UserLikes;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
          .stored()
          .days(subject, from, to)
          .map(
              rows ->
                  IntStream.rangeClosed(from, to)
                      .mapToObj(day -> rows.count(RowKey.Count.day(subject, day)).counts())
                      .toList());
    }
  }

  record TagDays(Space space, String tag, int from, int to) implements ReadCommand<List<Counts>> {
    @Override
    public Future<List<Counts>> run(Target target) {
      return target.rankings().days(target.of(space), tag, from, to);
    }
  }

  record StoredTotal(Space space, Subject subject) implements ReadCommand<Row.Count> {
    @Override
    public Future<Row.Count> run(Target target) {
      return target
          .of(space)
          .stored()
          .totals(List.of(subject))
          .map(found -> new Rows(found).total(subject));
    }
  }

  record Top(Space space, Rankings.Query query, int places, boolean stranger)
      implements ReadCommand<List<Rankings.Placed>> {
    @Override
    public Future<List<Rankings.Placed>> run(Target target) {
      SpaceCounter counter = target.of(space);
      boolean byScore = query.basis().sources().get(0).measure().type() == Measure.Type.SCORE;
      return (byScore
              ? counter.awaitRebuilt(Job.Rebuild.Part.SCORES)
              : Future.<Void>succeededFuture())
          .compose(rebuilt -> target.rankings().top(counter, query, places, stranger));
    }
  }

  /**
   * @param rules those that the heats were made by
   */
  record Heats(List<Rankings.Placed> places, Trending rules) {}

  record Hottest(Space space, @Nullable String tag, String prefix, int places, boolean stranger)
      implements ReadCommand<Heats> {
    @Override
    public Future<Heats> run(Target target) {
      SpaceCounter counter = target.of(space);
      return counter
          .awaitRebuilt(Job.Rebuild.Part.TRENDING)
          .compose(
              rebuilt -> {
                Trending rules = counter.traits().trending();
                // By the day, so that the question stays the same for the cache.
                long least =
                    rules.leastHeat(
                        Instant.ofEpochMilli(counter.now())
                            .truncatedTo(ChronoUnit.DAYS)
                            .toEpochMilli());
                return target
                    .rankings()
                    .top(
                        counter,
                        new Rankings.Query(new Basis.Hot(least), tag, prefix),
                        places,
                        stranger)
                    .map(
                        placed ->
                            new Heats(
                                placed.stream()
                                    .filter(each -> each.value() >= rules.leastHeat(counter.now()))
                                    .toList(),
                                rules));
              });
    }
  }

  record Search(Space space, String text, int limit) implements ReadCommand<TextSearch.Found> {
    @Override
    public Future<TextSearch.Found> run(Target target) {
      return new TextSearch(target.of(space), text, limit).run();
    }
  }

  record Feed(Space space, NewLikes.Cursor cursor, int limit)
      implements ReadCommand<NewLikes.Page> {
    @Override
    public Future<NewLikes.Page> run(Target target) {
      return NewLikes.after(target.of(space), cursor, limit);
    }
  }

  /** The space need not be declared. */
  record OfUser(String space, String user, UserLikes.Position from, int limit)
      implements ReadCommand<UserLikes.Page> {
    @Override
    public Future<UserLikes.Page> run(Target target) {
      return target.stored(space).compose(counter -> UserLikes.page(counter, user, from, limit));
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
