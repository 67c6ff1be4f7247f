package dev.tally.bus;

import dev.tally.api.Answer;
import dev.tally.api.Api;
import dev.tally.api.Fields;
import dev.tally.api.Operation;
import dev.tally.async.VertxInternals;
import dev.tally.command.CounterClient;
import dev.tally.command.CounterVerticle;
import dev.tally.config.Reach;
import dev.tally.model.Problem;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.shareddata.LocalMap;
import io.vertx.core.shareddata.Shareable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Calls from this Vert.x, which need no JSON. It remembers the open ones, so that none outlives
 * Tally unanswered.
 */
final class LocalCalls implements Shareable {

  private final Api api;
  private final Context context;
  private final CounterClient client;
  private final Set<Promise<Answer>> open = new HashSet<>();
  private final Promise<Void> idle = Promise.promise();
  private boolean closed;

  LocalCalls(Api api, Context context, CounterClient client) {
    this.api = api;
    this.context = context;
    this.client = client;
  }

  /** The Tallys of a Vert.x, by address. */
  static LocalMap<String, LocalCalls> of(Vertx vertx) {
    return vertx.sharedData().getLocalMap(LocalCalls.class.getName());
  }

  /** Call it on the bus verticle's context. It fails with a {@link Problem} only. */
  void call(Operation operation, Fields fields, Promise<Answer> answer) {
    if (closed) {
      answer.fail(CounterVerticle.STOPPED);
      return;
    }
    open.add(answer);
    api.call(client, operation, fields, Reach.ALL)
        .onComplete(
            (result, failure) -> {
              if (open.remove(answer)) {
                answer.complete(result, failure == null ? null : Api.problem(failure));
              }
              checkIdle();
            });
  }

  /** As {@link #call}, from any thread. */
  Future<Answer> post(Operation operation, Fields fields) {
    Promise<Answer> answer = VertxInternals.promiseOn(context.owner().getOrCreateContext());
    context.runOnContext(turn -> call(operation, fields, answer));
    return answer.future();
  }

  /** Takes no more calls, and fails those that are still open after this long. */
  Future<Void> close(long graceMillis) {
    Vertx vertx = context.owner();
    long timer = vertx.setTimer(graceMillis, id -> failOpen());
    context.runOnContext(
        turn -> {
          closed = true;
          checkIdle();
        });
    return idle.future().andThen(done -> vertx.cancelTimer(timer));
  }

  private void failOpen() {
    List<Promise<Answer>> left = List.copyOf(open);
    open.clear();
    left.forEach(answer -> answer.fail(CounterVerticle.STOPPED));
    checkIdle();
  }

  private void checkIdle() {
    if (closed && open.isEmpty()) {
      idle.tryComplete();
    }
  }
}
