package dev.tally.bus;

import dev.tally.api.Answer;
import dev.tally.api.Api;
import dev.tally.api.Fields;
import dev.tally.api.Operation;
import dev.tally.counter.CounterClient;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.shareddata.LocalMap;
import io.vertx.core.shareddata.Shareable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** How callers in the same Vert.x reach a Tally without JSON: a desk for each event loop. */
final class LocalTally implements Shareable {
  private final Api api;
  private final Vertx vertx;
  private final Function<Context, CounterClient> clients;
  private final Map<Thread, LocalCalls> byLoop = new ConcurrentHashMap<>();

  /** On the bus verticle's loop: for messages, and for callers that are on no event loop. */
  final LocalCalls own;

  private boolean closed;

  LocalTally(Api api, Context context, Function<Context, CounterClient> clients) {
    this.api = api;
    this.clients = clients;
    vertx = context.owner();
    own = new LocalCalls(api, context, clients.apply(context));
  }

  /** The Tallys of a Vert.x, by address. */
  static LocalMap<String, LocalTally> of(Vertx vertx) {
    return vertx.sharedData().getLocalMap(LocalTally.class.getName());
  }

  Future<Answer> call(Operation operation, Fields fields) {
    // The public interface has no promise that completes on a given context.
    ContextInternal caller = (ContextInternal) vertx.getOrCreateContext();
    Promise<Answer> answer = caller.promise();
    LocalCalls calls = null;
    if (caller.isEventLoopContext() && caller.nettyEventLoop().inEventLoop()) {
      calls = byLoop.get(Thread.currentThread());
      calls = calls != null ? calls : open(caller.unwrap());
    }
    if (calls != null) {
      calls.call(operation, fields, answer);
    } else {
      own.post(operation, fields, answer);
    }
    return answer.future();
  }

  private synchronized LocalCalls open(Context context) {
    LocalCalls calls = new LocalCalls(api, context, clients.apply(context));
    if (closed) {
      calls.refuse();
    } else {
      byLoop.put(Thread.currentThread(), calls);
    }
    return calls;
  }

  synchronized Future<?> close(long graceMillis) {
    closed = true;
    return Future.join(
        Stream.concat(Stream.of(own), byLoop.values().stream())
            .map(calls -> calls.close(graceMillis))
            .toList());
  }
}
