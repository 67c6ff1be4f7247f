package dev.tally.counter;

import dev.tally.async.Loop;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.MessageCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries one event loop's tasks to the counter verticle, and their results back. The tasks of one
 * turn of the loop share a message, because the bus costs far more per message than per task.
 */
public final class CounterClient {
  /** Stops a caller in a tight loop from building one huge message. */
  private static final int TASKS_PER_MESSAGE = 1024;

  /** A task and, once it has run, its result. Each side touches it only after the other is done. */
  static final class Errand<T> {
    private final Task<T> task;
    private final Promise<T> promise = Promise.promise();
    private @Nullable T result;
    private @Nullable Throwable failure;

    Errand(Task<T> task) {
      this.task = task;
    }

    void run(Counters counters, Consumer<Errand<?>> done) {
      Future.<Void>succeededFuture()
          .compose(start -> task.run(counters))
          .onComplete(
              (value, cause) -> {
                result = value;
                failure = cause;
                done.accept(this);
              });
    }

    void deliver() {
      promise.complete(result, failure);
    }
  }

  record Bag(CounterClient client, List<Errand<?>> errands) {}

  /** Hands the same object over, with no copy. */
  record Codec(String name) implements MessageCodec<Bag, Bag> {
    @Override
    public Bag transform(Bag bag) {
      return bag;
    }

    @Override
    public void encodeToWire(Buffer buffer, Bag bag) {
      throw new UnsupportedOperationException("tasks stay in their process");
    }

    @Override
    public Bag decodeFromWire(int position, Buffer buffer) {
      throw new UnsupportedOperationException("tasks stay in their process");
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }

  private final Context context;
  private final String address;
  private final DeliveryOptions options;
  private List<Errand<?>> outgoing = new ArrayList<>();

  /** Touched by the counter verticle only. */
  private List<Errand<?>> finished = new ArrayList<>();

  CounterClient(Context context, String address) {
    this.context = context;
    this.address = address;
    options = new DeliveryOptions().setCodecName(address).setLocalOnly(true);
  }

  /** Call it on this client's context; the future completes there too. */
  public <T> Future<T> send(Task<T> task) {
    Errand<T> errand = new Errand<>(task);
    if (outgoing.isEmpty()) {
      context.runOnContext(turn -> post());
    }
    outgoing.add(errand);
    if (outgoing.size() == TASKS_PER_MESSAGE) {
      post();
    }
    return errand.promise.future();
  }

  private void post() {
    List<Errand<?>> errands = outgoing;
    if (errands.isEmpty()) {
      return;
    }
    outgoing = new ArrayList<>();
    try {
      context.owner().eventBus().send(address, new Bag(this, errands), options);
    } catch (IllegalArgumentException codecIsGone) {
      errands.forEach(errand -> errand.promise.fail(CounterVerticle.STOPPED));
    }
  }

  void bringBack(Errand<?> errand, Loop counterLoop) {
    if (finished.isEmpty()) {
      counterLoop.soon(
          () -> {
            List<Errand<?>> errands = finished;
            finished = new ArrayList<>();
            context.runOnContext(turn -> errands.forEach(Errand::deliver));
          });
    }
    finished.add(errand);
  }
}
