package dev.tally.mongo;

import com.mongodb.MongoClientSettings;
import com.mongodb.reactivestreams.client.MongoCollection;
import com.mongodb.reactivestreams.client.MongoDatabase;
import dev.tally.store.Indexes;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.bson.Document;
import org.bson.codecs.configuration.CodecRegistries;
import org.bson.conversions.Bson;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;

/**
 * The driver beneath the Vert.x client. Every call has a time limit that fits its work, since a
 * connection whose packets are dropped would otherwise hold its caller for minutes.
 */
record Driver(Context context, MongoDatabase database) {
  /** Seconds. Index builds have no limit. */
  static final int LOOKUP = 4, PAGE = 10, SUM = Indexes.MAX_SUM_SECONDS, UNLIMITED = 0;

  static Driver of(Context context, MongoDatabase database) {
    return new Driver(
        context,
        database.withCodecRegistry(
            CodecRegistries.fromRegistries(
                CodecRegistries.fromCodecs(StoredFields.CODEC),
                MongoClientSettings.getDefaultCodecRegistry())));
  }

  MongoCollection<Document> collection(String name, int seconds) {
    return database.getCollection(name).withTimeout(seconds, TimeUnit.SECONDS);
  }

  Future<Document> command(Bson command, int seconds) {
    return list(database.withTimeout(seconds, TimeUnit.SECONDS).runCommand(command))
        .map(replies -> replies.get(0));
  }

  <T> Future<List<T>> list(Publisher<T> results) {
    return list(results, result -> result);
  }

  /** Reads each result on the driver's thread, and completes on the context. */
  <T, R> Future<List<R>> list(Publisher<T> results, Function<T, R> read) {
    CompletableFuture<List<R>> all = new CompletableFuture<>();
    List<R> found = new ArrayList<>();
    results.subscribe(
        new org.reactivestreams.Subscriber<T>() {
          @Override
          public void onSubscribe(Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
          }

          @Override
          public void onNext(T result) {
            try {
              found.add(read.apply(result));
            } catch (RuntimeException e) {
              onError(e);
            }
          }

          @Override
          public void onError(Throwable failure) {
            context.runOnContext(turn -> all.completeExceptionally(failure));
          }

          @Override
          public void onComplete() {
            context.runOnContext(turn -> all.complete(found));
          }
        });
    // Vert.x silently drops what a callback throws, unless its future has a context.
    return Future.fromCompletionStage(all, context);
  }
}
