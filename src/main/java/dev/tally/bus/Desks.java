package dev.tally.bus;

import dev.tally.api.Answer;
import dev.tally.api.Api;
import dev.tally.api.Fields;
import dev.tally.api.Operation;
import dev.tally.counter.Courier;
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
final class Desks implements Shareable {
  private final Api api;
  private final Vertx vertx;
  private final Function<Context, Courier> couriers;
  private final Map<Thread, Desk> byLoop = new ConcurrentHashMap<>();

  /** On the bus verticle's loop: for messages, and for callers that are on no event loop. */
  final Desk own;

  private boolean closed;

  Desks(Api api, Context context, Function<Context, Courier> couriers) {
    this.api = api;
    this.couriers = couriers;
    vertx = context.owner();
    own = new Desk(api, context, couriers.apply(context));
  }

  /** The Tallys of a Vert.x, by address. */
  static LocalMap<String, Desks> of(Vertx vertx) {
    return vertx.sharedData().getLocalMap(Desks.class.getName());
  }

  Future<Answer> call(Operation operation, Fields fields) {
    // The public interface has no promise that completes on a given context.
    ContextInternal caller = (ContextInternal) vertx.getOrCreateContext();
    Promise<Answer> answer = caller.promise();
    Desk desk = null;
    if (caller.isEventLoopContext() && caller.nettyEventLoop().inEventLoop()) {
      desk = byLoop.get(Thread.currentThread());
      desk = desk != null ? desk : open(caller.unwrap());
    }
    if (desk != null) {
      desk.call(operation, fields, answer);
    } else {
      own.post(operation, fields, answer);
    }
    return answer.future();
  }

  private synchronized Desk open(Context context) {
    Desk desk = new Desk(api, context, couriers.apply(context));
    if (closed) {
      desk.refuse();
    } else {
      byLoop.put(Thread.currentThread(), desk);
    }
    return desk;
  }

  synchronized Future<?> close(long graceMillis) {
    closed = true;
    return Future.join(
        Stream.concat(Stream.of(own), byLoop.values().stream())
            .map(desk -> desk.close(graceMillis))
            .toList());
  }
}
