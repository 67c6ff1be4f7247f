package dev.tally.simulation;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.function.Supplier;

/** The way from the nodes to one server. Calls overtake each other, and outlive their callers. */
final class Wire {
  private final World world;
  private final long timeoutMillis;
  private final int usualMillis;
  private final int callsPerFault;
  private long frozenUntil;
  private long downUntil;

  Wire(World world, long timeoutMillis) {
    this.world = world;
    this.timeoutMillis = timeoutMillis;
    usualMillis = world.pick(List.of(2, 5, 15));
    callsPerFault = world.pick(List.of(15, 50, 150));
  }

  /** A frozen server runs every call afterwards; one that is down refuses them. */
  void takeAway(long millis, boolean frozen) {
    if (frozen) {
      frozenUntil = world.now() + millis;
    } else {
      downUntil = world.now() + millis;
    }
  }

  <T> Future<T> call(Host host, Supplier<Future<T>> request) {
    Promise<T> reply = Promise.promise();
    Runnable fail = () -> reply.tryFail("the connection broke");
    long there = Math.max(delay(), frozenUntil - world.now());
    long back = 1 + delay();
    if (world.now() < downUntil) {
      host.after(back, fail);
      return reply.future();
    }
    if (strikes(Fault.BROKEN_CALLS)) {
      host.after(0, fail);
      if (world.oneIn(3)) {
        return reply.future();
      }
      there += world.oneIn(2) ? 0 : world.random.nextInt(4000);
    } else if (there + back > timeoutMillis) {
      host.after(timeoutMillis, fail);
    }
    world.after(
        there,
        () -> {
          if (host.reachesServers()) {
            Future<T> result = request.get();
            host.after(back, () -> result.onComplete(reply::tryComplete, reply::tryFail));
          }
        });
    return reply.future();
  }

  private long delay() {
    int most = !strikes(Fault.SLOW_CALLS) ? usualMillis : world.oneIn(3) ? 4000 : 500;
    return world.random.nextInt(most);
  }

  private boolean strikes(Fault fault) {
    return world.faults.contains(fault) && world.oneIn(callsPerFault);
  }
}
