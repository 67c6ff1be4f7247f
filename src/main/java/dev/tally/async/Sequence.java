package dev.tally.async;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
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

  /** Runs the steps of each group at once, and one group after another. */
  public static <T> Future<Void> inGroups(List<T> items, int size, Function<T, Future<?>> step) {
    return each(
        Lists.partition(items, size), group -> Future.join(group.stream().map(step).toList()));
  }

  /** Uses what is fetched for each item, in order, while the next item's is being fetched. */
  public static <T, F> Future<Void> ahead(
      Iterable<T> items, Function<T, Future<F>> fetch, Function<F, Future<?>> use) {
    Iterator<T> left = items.iterator();
    Deque<Future<F>> fetched = new ArrayDeque<>();
    Runnable fetchNext =
        () -> {
          if (left.hasNext()) {
            fetched.add(fetch.apply(left.next()));
          }
        };
    fetchNext.run();
    return repeat(
        () ->
            fetched.isEmpty()
                ? succeededFuture(false)
                : fetched
                    .remove()
                    .compose(
                        value -> {
                          fetchNext.run();
                          return use.apply(value).map(true);
                        }));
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
