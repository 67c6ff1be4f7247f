package dev.tally.counter;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.counter.append.JournalSession;
import dev.tally.counter.append.Write;
import dev.tally.counter.live.UnflushedLikes;
import dev.tally.model.Event;
import dev.tally.model.Job;
import dev.tally.model.Outcome;
import dev.tally.model.RowKey;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Moves one user's likes to another: a few as ordinary writes, and many as a job. */
public record UserMerge(SpaceCounter counter, String user, String into) {
  private static final int MAX_WRITTEN = 1000;
  private static final int MAX_ROUNDS = 3;

  public Future<Void> run() {
    return run(MAX_ROUNDS);
  }

  /** A like that was gone by its turn may have moved to another content, so it looks again. */
  private Future<Void> run(int rounds) {
    return likes()
        .compose(
            likes -> {
              if (likes.size() > MAX_WRITTEN || (rounds == 0 && !likes.isEmpty())) {
                return counter.write(Write.of(new Job.MergeUser(user, into))).mapEmpty();
              }
              return counter
                  .write(Write.of(likes.stream().flatMap(this::moves).toList()))
                  .compose(
                      effects ->
                          effects.stream()
                                  .anyMatch(effect -> effect.outcome() == Outcome.STILL_UNLIKED)
                              ? run(rounds - 1)
                              : succeededFuture());
            });
  }

  private Stream<Event> moves(Row.Liked like) {
    return Stream.of(
        new Event.Move(like.content(), user, like.kind(), true),
        new Event.Move(like.content(), into, like.kind(), false));
  }

  /** All that stand, or more than can be written. */
  private Future<List<Row.Liked>> likes() {
    return counter
        .catchUp()
        .compose(
            current -> {
              if (!current) {
                return failedFuture(JournalSession.AWAY);
              }
              UnflushedLikes unflushed = counter.unflushed();
              return counter
                  .stored()
                  .bounded(
                      () ->
                          counter
                              .indexes()
                              .anyLikes(
                                  counter.space().storedName(),
                                  Indexes.Side.USER,
                                  user,
                                  MAX_WRITTEN + 1))
                  .map(
                      stored -> stored.size() > MAX_WRITTEN ? stored : standing(stored, unflushed));
            });
  }

  private List<Row.Liked> standing(List<Row.Liked> stored, UnflushedLikes unflushed) {
    Map<RowKey, Row.Liked> likes = new LinkedHashMap<>();
    stored.stream()
        .filter(like -> !unflushed.overrides(like))
        .forEach(like -> likes.put(like.key(), like));
    unflushed.ofUser(user).forEach(like -> likes.put(like.key(), like));
    return List.copyOf(likes.values());
  }
}
