package dev.tally.bus;

import dev.tally.api.Api;
import dev.tally.api.Fields;
import dev.tally.api.Json;
import dev.tally.api.Operation;
import dev.tally.counter.Courier;
import dev.tally.model.Problem;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.Message;
import io.vertx.core.json.JsonObject;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves every operation to plain JSON messages, on a local or a clustered bus. */
public final class BusVerticle extends VerticleBase {
  private final Api api;
  private final Function<Context, Courier> couriers;

  public BusVerticle(Api api, Function<Context, Courier> couriers) {
    this.api = api;
    this.couriers = couriers;
  }

  @Override
  public Future<?> start() {
    Courier courier = couriers.apply(context);
    return Future.all(
        Stream.of(Operation.values())
            .map(
                operation ->
                    vertx
                        .eventBus()
                        .consumer(
                            api.settings().address() + "." + operation.label(),
                            message -> serve(courier, operation, message))
                        .completion())
            .toList());
  }

  private void serve(Courier courier, Operation operation, Message<Object> message) {
    Future.succeededFuture(message)
        .compose(received -> api.call(courier, operation, fields(operation, received.body())))
        .onComplete(
            answer -> message.reply(new JsonObject(Buffer.buffer(Json.write(answer)))),
            failure -> {
              Problem problem = Api.problem(failure);
              message.fail(problem.status(), problem.detail());
            });
  }

  private static Fields fields(Operation operation, @Nullable Object body) {
    if (body != null && !(body instanceof JsonObject)) {
      throw Problem.invalid("the body must be a JsonObject");
    }
    Fields fields =
        body == null ? new Fields() : Json.read(((JsonObject) body).toBuffer().getBytes());
    fields.refuseOthers(operation.fields());
    return fields;
  }
}
