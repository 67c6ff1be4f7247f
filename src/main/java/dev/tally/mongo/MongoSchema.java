package dev.tally.mongo;

import static dev.tally.mongo.Documents.doc;
import static dev.tally.mongo.Documents.inRow;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import dev.tally.store.Store;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.mongo.FindOptions;
import io.vertx.ext.mongo.MongoClient;
import io.vertx.ext.mongo.UpdateOptions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a database ready: its format, its id, its indexes, and behind mongos its shard keys. */
final class MongoSchema {
  private static final Logger log = LoggerFactory.getLogger(MongoSchema.class);
  private static final JsonObject EXISTS = doc("$exists", true);

  private MongoSchema() {}

  /** Gives the store's id. Any number of nodes may run this at once. */
  static Future<String> prepare(Vertx vertx, MongoClient client, MongoUrl url) {
    JsonObject fresh = doc("id", HexFormat.of().toHexDigits(new SecureRandom().nextLong()));
    return client
        .findOneAndUpdateWithOptions(
            "meta",
            doc("_id", "tally"),
            // From now on no node of an older format starts.
            doc("$setOnInsert", fresh).put("$max", doc("format", Store.FORMAT)),
            new FindOptions(),
            new UpdateOptions().setUpsert(true).setReturningNewDocument(true))
        .compose(
            meta -> {
              Store.requireFormat(meta.getInteger("format"));
              return shard(vertx, client, url)
                  .compose(sharded -> index(client))
                  .map(meta.getString("id"));
            });
  }

  private static Future<?> index(MongoClient client) {
    List<JsonObject> contents = new ArrayList<>(rankings(() -> doc("space", 1)));
    contents.add(
        doc("name", "changes").put("key", inRow(doc("space", 1).put("upTo", 1).put("id", 1))));
    contents.add(partial("tags", doc("space", 1).put("tags", 1).put("id", 1), doc("tags", EXISTS)));
    List<JsonObject> likes =
        Stream.of("content", "user")
            .map(
                side ->
                    partial(
                        side,
                        doc("space", 1).put(side, 1).put("kind", 1).put("place", 1),
                        doc(side, EXISTS)))
            .toList();
    return Future.all(
        create(client, "contents", contents),
        create(client, "days", rankings(() -> doc("space", 1).put("day", 1))),
        create(client, "likes", likes));
  }

  /** An index of an array cannot sort, so kinds are fields under a wildcard index. */
  private static List<JsonObject> rankings(Supplier<JsonObject> prefix) {
    return List.of(
        partial("views", prefix.get().put("views", -1).put("id", 1), doc("views", EXISTS)),
        partial("likes", prefix.get().put("likes", -1).put("id", 1), doc("likes", EXISTS)),
        partial("kinds", prefix.get().put("kinds.$**", -1).put("id", 1), doc("hasKinds", true)));
  }

  private static JsonObject partial(String name, JsonObject key, JsonObject filter) {
    return doc("name", name).put("key", inRow(key)).put("partialFilterExpression", inRow(filter));
  }

  private static Future<?> create(MongoClient client, String collection, List<JsonObject> indexes) {
    return client.runCommand(
        "createIndexes", doc("createIndexes", collection).put("indexes", new JsonArray(indexes)));
  }

  /** By hashed {@code _id}: every write names it, and a viral content's likes spread evenly. */
  private static Future<?> shard(Vertx vertx, MongoClient client, MongoUrl url) {
    return client
        .runCommand("hello", doc("hello", 1))
        .compose(
            hello -> {
              if (!"isdbgrid".equals(hello.getString("msg"))) {
                return succeededFuture();
              }
              MongoClient admin = MongoClient.create(vertx, url.config("admin"));
              return Sequence.each(
                      List.of("contents", "days", "likes"),
                      name ->
                          admin.runCommand(
                              "shardCollection",
                              doc("shardCollection", url.database() + "." + name)
                                  .put("key", doc("_id", "hashed"))))
                  .onFailure(
                      failure ->
                          log.warn(
                              "Could not shard contents, days and likes by hashed _id; they stay on one shard. Cause: {}",
                              failure.getMessage()))
                  .transform(done -> admin.close());
            });
  }
}
