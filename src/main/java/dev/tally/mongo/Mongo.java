package dev.tally.mongo;

import static io.vertx.core.Future.failedFuture;

import com.google.common.base.Throwables;
import com.mongodb.MongoTimeoutException;
import dev.tally.async.VertxInternals;
import dev.tally.store.Indexes;
import dev.tally.store.Store;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.mongo.MongoClient;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** An open MongoDB database. */
public record Mongo(Store store, Indexes indexes, Supplier<Future<?>> closer) {
  private static final Pattern NESTED_ERROR = Pattern.compile("Exception: ([^{}]+)}");

  /** Call it on the context where the store's futures should complete. */
  public static Future<Mongo> open(Vertx vertx, String connectionString) {
    Context context = vertx.getOrCreateContext();
    return context
        .executeBlocking(() -> MongoUrl.parse(connectionString), false)
        .compose(
            url ->
                open(context, url)
                    .recover(failure -> failedFuture("at " + url.hosts() + ": " + cause(failure))))
        .recover(
            failure ->
                failedFuture(
                    new IllegalStateException(
                        "cannot use MongoDB " + failure.getMessage(), failure)));
  }

  /** A timeout's message is the driver's whole view of the cluster; its last error is the news. */
  private static String cause(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String message = String.valueOf(root.getMessage());
    if (!(root instanceof MongoTimeoutException)) {
      return message;
    }
    return "no primary answered"
        + NESTED_ERROR
            .matcher(message)
            .results()
            .map(error -> " (" + error.group(1) + ")")
            .reduce("", (earlier, last) -> last);
  }

  private static Future<Mongo> open(Context context, MongoUrl url) {
    return Future.<Void>succeededFuture()
        .compose(
            start -> {
              var client =
                  new VertxInternals.MongoWithDriver(context.owner(), url.config(url.database()));
              Supplier<Future<?>> closer = ((MongoClient) client)::close;
              Driver driver = Driver.of(context, client.database(url.database()));
              MongoSchema schema =
                  new MongoSchema(driver, Driver.of(context, client.database("admin")));
              DatabaseStamp stamp = new DatabaseStamp(driver, schema);
              return stamp
                  .start()
                  .compose(started -> schema.isBehindMongos())
                  .recover(failure -> closer.get().transform(closed -> failedFuture(failure)))
                  .map(
                      sharded ->
                          new Mongo(
                              new MongoStore(driver, stamp, sharded),
                              new MongoIndexes(driver),
                              closer));
            });
  }
}
