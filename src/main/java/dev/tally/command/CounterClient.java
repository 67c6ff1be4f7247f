package dev.tally.command;

import dev.tally.async.Loop;
import io.vertx.core.AsyncResult;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.MessageCodec;
import java.util.ArrayList;
import java.util.List;

/**
 * Carries one event loop's commands to the counter verticle, and their results back. The commands
 * of one turn of the loop share a message, because the bus costs far more per message than per
 * command.
 */
public final class CounterClient {
  /** Stops a caller in a tight loop from building one huge message. */
  private static final int COMMANDS_PER_MESSAGE = 1024;

  /**
   * @param promise completed on its client's context only
   */
  record Request<R>(Command<R> command, Promise<R> promise) {}

  record Requests(Replies replies, List<Request<?>> all) {}

  private record Reply<R>(Promise<R> promise, AsyncResult<R> result) {
    void deliver() {
      promise.handle(result);
    }
  }

  /** The counter verticle's end of one client. The results of one turn go back together. */
  static final class Replies {
    private final Context client;
    private List<Reply<?>> finished = new ArrayList<>();

    private Replies(Context client) {
      this.client = client;
    }

    <R> void serve(Request<R> request, Command.Target target, Loop loop) {
      Future.succeededFuture(target)
          .compose(request.command()::run)
          .onComplete(
              result -> {
                if (finished.isEmpty()) {
                  loop.soon(this::send);
                }
                finished.add(new Reply<>(request.promise(), result));
              });
    }

    private void send() {
      List<Reply<?>> replies = finished;
      finished = new ArrayList<>();
      client.runOnContext(turn -> replies.forEach(Reply::deliver));
    }
  }

  /** Hands the same object over, with no copy. */
  record Codec(String name) implements MessageCodec<Requests, Requests> {
    @Override
    public Requests transform(Requests requests) {
      return requests;
    }

    @Override
    public void encodeToWire(Buffer buffer, Requests requests) {
      throw new UnsupportedOperationException("commands stay in their process");
    }

    @Override
    public Requests decodeFromWire(int position, Buffer buffer) {
      throw new UnsupportedOperationException("commands stay in their process");
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }

  private final Context context;
  private final String address;
  private final DeliveryOptions options;
  private final Replies replies;
  private List<Request<?>> outgoing = new ArrayList<>();

  CounterClient(Context context, String address) {
    this.context = context;
    this.address = address;
    options = new DeliveryOptions().setCodecName(address).setLocalOnly(true);
    replies = new Replies(context);
  }

  /** Call it on this client's context; the future completes there too. */
  public <R> Future<R> send(Command<R> command) {
    Promise<R> promise = Promise.promise();
    if (outgoing.isEmpty()) {
      context.runOnContext(turn -> post());
    }
    outgoing.add(new Request<>(command, promise));
    if (outgoing.size() == COMMANDS_PER_MESSAGE) {
      post();
    }
    return promise.future();
  }

  private void post() {
    List<Request<?>> requests = outgoing;
    if (requests.isEmpty()) {
      return;
    }
    outgoing = new ArrayList<>();
    try {
      context.owner().eventBus().send(address, new Requests(replies, requests), options);
    } catch (IllegalArgumentException codecIsGone) {
      requests.forEach(request -> request.promise().fail(CounterVerticle.STOPPED));
    }
  }
}
