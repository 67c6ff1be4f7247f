package dev.tally.mongo;

import static dev.tally.mongo.Layout.doc;
import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.mongodb.reactivestreams.client.MongoCollection;
import dev.tally.async.Sequence;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.Document;

/**
 * Tells a database from its copies. A collection that is dropped and made again, as by
 * mongorestore, gets a new UUID. The document {@code meta} lists the UUIDs that its id was made
 * for; when they differ, it gets a new id.
 */
final class DatabaseStamp {
  private static final List<String> COLLECTIONS =
      List.of("meta", "heads", "contents", "days", "likes");

  /** A restore counts as over once nothing has been added for this long. */
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Driver driver;
  private final MongoSchema schema;
  private String uuids = "";
  private long stamp;
  private String lastSizes = "";
  private long changedAt;
  private Future<Long> latest = succeededFuture();

  DatabaseStamp(Driver driver, MongoSchema schema) {
    this.driver = driver;
    this.schema = schema;
  }

  static String newId() {
    return HexFormat.of().toHexDigits(new SecureRandom().nextLong());
  }

  /** Prepares the database. One that is new, or of format 1, keeps the id that it has. */
  Future<Void> start() {
    return schema
        .prepare()
        .compose(
            meta ->
                meta.containsKey("uuids") ? succeededFuture() : claim(meta, meta.getString("id")))
        .compose(
            claimed ->
                Sequence.repeat(
                    () ->
                        current()
                            .map(false)
                            .recover(
                                failure ->
                                    Store.REPLACED.equals(failure)
                                        ? driver.context().owner().timer(200).map(true)
                                        : failedFuture(failure))));
  }

  /** Callers at the same time share one look. */
  Future<Long> current() {
    latest =
        latest.isComplete()
            ? readUuids()
                .compose(
                    found ->
                        found.equals(uuids) && stamp != 0 ? succeededFuture(stamp) : changed(found))
            : latest;
    return latest;
  }

  private Future<String> readUuids() {
    Document list =
        doc("listCollections", 1).append("filter", doc("name", doc("$in", COLLECTIONS)));
    return driver
        .list(
            driver
                .database()
                .withTimeout(Driver.LOOKUP, TimeUnit.SECONDS)
                .runCommand(list, BsonDocument.class))
        .map(
            reply ->
                reply.get(0).getDocument("cursor").getArray("firstBatch").stream()
                    .map(
                        each ->
                            HexFormat.of()
                                .formatHex(
                                    each.asDocument()
                                        .getDocument("info")
                                        .getBinary("uuid", new BsonBinary(new byte[0]))
                                        .getData()))
                    .sorted()
                    .collect(Collectors.joining(" ")));
  }

  private Future<Long> changed(String found) {
    return driver
        .list(meta().find(doc("_id", "tally")).first())
        .compose(
            meta -> {
              if (!meta.isEmpty() && found.equals(meta.get(0).getString("uuids"))) {
                uuids = found;
                stamp = HexFormat.fromHexDigitsToLong(meta.get(0).getString("id"));
                return succeededFuture(stamp);
              }
              return isQuiet(found)
                  .compose(
                      quiet ->
                          quiet
                              ? schema.prepare().compose(prepared -> claim(prepared, newId()))
                              : succeededFuture())
                  .compose(any -> failedFuture(Store.REPLACED));
            });
  }

  private Future<Boolean> isQuiet(String found) {
    return Future.all(
            COLLECTIONS.stream()
                .map(
                    name ->
                        driver.list(
                            driver.collection(name, Driver.LOOKUP).estimatedDocumentCount()))
                .toList())
        .map(
            counts -> {
              String sizes = found + counts.list();
              changedAt = sizes.equals(lastSizes) ? changedAt : System.nanoTime();
              lastSizes = sizes;
              return System.nanoTime() - changedAt >= QUIET_NANOS;
            });
  }

  /** Of nodes that do this at once, one wins. */
  private Future<?> claim(Document meta, String id) {
    return readUuids()
        .compose(
            found ->
                found.equals(meta.getString("uuids"))
                    ? succeededFuture()
                    : driver.list(
                        meta()
                            .updateOne(
                                doc("_id", "tally").append("uuids", meta.getString("uuids")),
                                doc("$set", doc("id", id).append("uuids", found)))));
  }

  private MongoCollection<Document> meta() {
    return driver.collection("meta", Driver.LOOKUP);
  }
}
