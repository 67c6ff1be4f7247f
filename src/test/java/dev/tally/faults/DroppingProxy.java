package dev.tally.faults;

import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A proxy on loopback that can drop what it is sent. A connection that has lost bytes stays open
 * and silent for good, as behind a firewall that has forgotten it.
 */
final class DroppingProxy {
  private final NetServer server;
  private volatile boolean dropping;

  DroppingProxy(Vertx vertx, int targetPort) {
    NetClient client = vertx.createNetClient();
    server =
        vertx
            .createNetServer()
            .connectHandler(
                near -> {
                  near.pause();
                  client
                      .connect(targetPort, "127.0.0.1")
                      .onComplete(far -> join(near, far), failure -> near.close());
                })
            .listen(0, "127.0.0.1")
            .await();
  }

  int port() {
    return server.actualPort();
  }

  void dropWhile(Runnable wait) {
    dropping = true;
    wait.run();
    dropping = false;
  }

  private void join(NetSocket near, NetSocket far) {
    var silent = new AtomicBoolean();
    forward(near, far, silent);
    forward(far, near, silent);
    near.resume();
  }

  private void forward(NetSocket from, NetSocket to, AtomicBoolean silent) {
    from.closeHandler(closed -> to.close());
    from.exceptionHandler(failure -> to.close());
    from.handler(
        bytes -> {
          if (dropping) {
            silent.set(true);
          } else if (!silent.get()) {
            to.write(bytes);
          }
        });
  }
}
