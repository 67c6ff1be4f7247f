package dev.tally.async;

import com.mongodb.reactivestreams.client.MongoDatabase;
import io.netty.handler.timeout.IdleStateHandler;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.MessageConsumer;
import io.vertx.core.eventbus.impl.MessageConsumerImpl;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** The few things that Vert.x has no public way to do. Check them at each upgrade of Vert.x. */
public final class VertxInternals {
  private VertxInternals() {}

  /** A future that has no context would time out on a thread of Netty's. Call it on a context. */
  public static <T> Future<T> timeout(Future<T> slow, long seconds) {
    Promise<T> here = promiseOn(Vertx.currentContext());
    slow.onComplete(here);
    return here.future().timeout(seconds, TimeUnit.SECONDS);
  }

  /** A promise whose listeners run on this context. */
  public static <T> Promise<T> promiseOn(Context context) {
    return ((ContextInternal) context).promise();
  }

  /** Hears of the messages that were routed to a consumer before it was unregistered. */
  public static <T> void onDiscard(MessageConsumer<T> consumer, Handler<Message<T>> handler) {
    ((MessageConsumerImpl<T>) consumer).discardHandler(handler);
  }

  /** A MongoDB client that also gives the driver beneath it, which takes raw BSON and timeouts. */
  public static final class MongoWithDriver extends io.vertx.ext.mongo.impl.MongoClientImpl {
    public MongoWithDriver(Vertx vertx, JsonObject config) {
      super(vertx, config, UUID.randomUUID().toString());
    }

    public MongoDatabase database(String name) {
      return mongo.getDatabase(name);
    }
  }

  /** Starts the connection's idle time afresh. */
  public static void touch(HttpConnection connection) {
    IdleStateHandler idle =
        ((ConnectionBase) connection).channel().pipeline().get(IdleStateHandler.class);
    if (idle != null) {
      idle.resetWriteTimeout();
    }
  }

  /**
   * Every public way to close waits until the client has read what is queued, if need be for ever.
   */
  public static void abort(HttpConnection connection) {
    var unused = ((ConnectionBase) connection).channelHandlerContext().close();
  }
}
