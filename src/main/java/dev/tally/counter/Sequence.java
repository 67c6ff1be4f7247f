package dev.tally.counter;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.Supplier;

/** Asynchronous loops that grow neither the stack nor a chain of futures. */
public final class Sequence {
  private Sequence() {}

  /** Runs the step again and again until it gives false. */
  public static Future<Void> repeat(Supplier<Future<Boolean>> step) {
    Promise<Void> done = Promise.promise();
    run(step, done);
    return done.future();
  }

  public static <T> Future<Void> each(Iterable<T> items, Function<T, Future<?>> step) {
    Iterator<T> left = items.iterator();
    return repeat(
        () -> left.hasNext() ? step.apply(left.next()).map(true) : succeededFuture(false));
  }

  private static void run(Supplier<Future<Boolean>> step, Promise<Void> done) {
    Future<Boolean> again;
    do {
      again = Future.<Void>succeededFuture().compose(start -> step.get());
    } while (again.succeeded() && again.result());
    again.onComplete(
        more -> {
          if (more) {
            run(step, done);
          } else {
            done.complete();
          }
        },
        done::fail);
  }
}
