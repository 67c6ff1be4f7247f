package dev.tally.webhook;

import dev.tally.testing.TestTally;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A site's end of a webhook, on loopback. */
final class TestReceiver implements AutoCloseable {
  record Call(String uri, MultiMap headers, String body, int status) {
    List<JsonObject> items() {
      return TestTally.objects(new JsonObject(body).getJsonObject("data"), "items");
    }
  }

  final List<Call> calls = new CopyOnWriteArrayList<>();
  volatile int status = 204;

  /** Answers wait for it. */
  volatile Future<?> gate = Future.succeededFuture();

  private final Vertx vertx = Vertx.vertx();
  private final HttpServer server =
      vertx
          .createHttpServer()
          .requestHandler(
              request ->
                  request
                      .body()
                      .onSuccess(
                          body -> {
                            Call call =
                                new Call(request.uri(), request.headers(), body.toString(), status);
                            Future<?> open = gate;
                            calls.add(call);
                            open.onSuccess(
                                opened ->
                                    request
                                        .response()
                                        .setStatusCode(call.status())
                                        .putHeader("Location", "/moved")
                                        .end());
                          }))
          .listen(0, "127.0.0.1")
          .await();

  String address() {
    return "127.0.0.1:" + server.actualPort();
  }

  /** Of the likes that it has taken, in order. */
  List<String> users() {
    return calls.stream()
        .filter(call -> call.status() == 204)
        .flatMap(call -> call.items().stream())
        .map(item -> item.getString("user"))
        .toList();
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
