package dev.tally.bus;

import dev.tally.api.Answer;
import dev.tally.api.Api;
import dev.tally.api.Fields;
import dev.tally.api.Operation;
import dev.tally.counter.CounterClient;
import dev.tally.model.Problem;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One event loop's calls. It remembers the open ones, so that none outlives Tally unanswered. */
final class LocalCalls {
  static final Problem STOPPED = Problem.unavailable("the service is stopping");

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

  /** Call it on this desk's event loop. It fails with a {@link Problem} only. */
  void call(Operation operation, Fields fields, Promise<Answer> answer) {
    if (closed) {
      answer.fail(STOPPED);
      return;
    }
    open.add(answer);
    api.call(client, operation, fields)
        .onComplete(
            (result, failure) -> {
              if (open.remove(answer)) {
                answer.complete(result, failure == null ? null : Api.problem(failure));
              }
              checkIdle();
            });
  }

  /** As {@link #call}, from any thread. */
  void post(Operation operation, Fields fields, Promise<Answer> answer) {
    context.runOnContext(turn -> call(operation, fields, answer));
  }

  /** Takes no more calls, and fails those that are still open after this long. */
  Future<Void> close(long graceMillis) {
    Vertx vertx = context.owner();
    long timer = vertx.setTimer(graceMillis, id -> context.runOnContext(turn -> failOpen()));
    context.runOnContext(turn -> refuse());
    return idle.future().andThen(done -> vertx.cancelTimer(timer));
  }

  /** Takes no more calls. Call it on this desk's event loop. */
  void refuse() {
    closed = true;
    checkIdle();
  }

  private void failOpen() {
    List<Promise<Answer>> left = List.copyOf(open);
    open.clear();
    left.forEach(answer -> answer.fail(STOPPED));
    checkIdle();
  }

  private void checkIdle() {
    if (closed && open.isEmpty()) {
      idle.tryComplete();
    }
  }
}
