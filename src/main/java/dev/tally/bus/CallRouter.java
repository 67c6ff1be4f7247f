package dev.tally.bus;

import static io.vertx.core.Future.failedFuture;

import dev.tally.api.Answer;
import dev.tally.api.Fields;
import dev.tally.api.Json;
import dev.tally.api.Operation;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.MessageConsumer;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import io.vertx.core.json.JsonObject;
import io.vertx.core.shareddata.LocalMap;

/** A caller's way to the Tally at an address: directly if it is in this Vert.x, else by message. */
public final class CallRouter {
  private final Vertx vertx;
  private final String address;
  private final LocalMap<String, LocalCalls> local;

  public CallRouter(Vertx vertx, String address) {
    this.vertx = vertx;
    this.address = address;
    local = LocalCalls.of(vertx);
  }

  /** Any thread may call it. It completes on the caller's context, and fails with a problem. */
  public <A extends Answer> Future<A> call(Operation operation, Fields fields, Class<A> type) {
    LocalCalls tally = local.get(address);
    if (tally != null) {
      return tally.post(operation, fields).map(type::cast);
    }
    return vertx
        .eventBus()
        .<JsonObject>request(address + "." + operation.label(), Json.object(fields))
        .recover(failure -> failedFuture(problem(failure)))
        .map(reply -> MessageBodies.answer(reply.body(), type));
  }

  private Problem problem(Throwable failure) {
    if (failure instanceof ReplyException reply
        && reply.failureType() == ReplyFailure.RECIPIENT_FAILURE) {
      return new Problem(reply.failureCode(), String.valueOf(reply.getMessage()));
    }
    return Problem.unavailable("no Tally answers at " + address + ": " + failure.getMessage());
  }

  public MessageConsumer<JsonObject> onChanged(Handler<Changed> handler) {
    return vertx
        .eventBus()
        .localConsumer(
            address + "." + Changed.LABEL,
            message -> handler.handle(MessageBodies.answer(message.body(), Changed.class)));
  }
}
