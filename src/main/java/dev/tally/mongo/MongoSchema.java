package dev.tally.mongo;

import static dev.tally.mongo.Layout.doc;
import static dev.tally.mongo.Layout.inRow;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import dev.tally.async.Sequence;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a database ready: its format, its id, its indexes, and behind mongos its shard keys. */
record MongoSchema(Driver driver, Driver admin) {
  static final Document EXISTS = doc("$exists", true);

  private static final List<Document> BY_ID =
      List.of(doc("name", "_id_").append("key", doc("_id", 1)));
  private static final Logger log = LoggerFactory.getLogger(MongoSchema.class);

  /** Gives the document that describes the store. Any number of nodes may run this at once. */
  Future<Document> prepare() {
    // From now on no node of an older format starts.
    Document update =
        doc("$setOnInsert", doc("id", DatabaseStamp.newId()))
            .append("$max", doc("format", Store.FORMAT));
    return driver
        .list(
            driver
                .collection("meta", Driver.PAGE)
                .findOneAndUpdate(
                    doc("_id", "tally"),
                    update,
                    new FindOneAndUpdateOptions()
                        .upsert(true)
                        .returnDocument(ReturnDocument.AFTER)))
        .compose(
            meta -> {
              Store.requireFormat(meta.get(0).getInteger("format"));
              return shard().compose(sharded -> index()).map(meta.get(0));
            });
  }

  private Future<?> index() {
    List<Document> contents = new ArrayList<>(CountSource.TOTALS.indexes());
    contents.addAll(CountSource.LATEST_DAYS.indexes());
    contents.add(
        doc("name", "changes")
            .append("key", inRow(doc("space", 1).append("upTo", 1).append("id", 1))));
    contents.add(
        partial("tags", doc("space", 1).append("tags", 1).append("id", 1), doc("tags", EXISTS)));
    contents.add(
        partial("heat", doc("space", 1).append("heat", -1).append("id", 1), doc("heat", EXISTS)));
    List<Document> likes =
        Lists.newArrayList(
            partial("listed", doc("space", 1).append("listed", 1), doc("listed", EXISTS)));
    for (String side : List.of("content", "user")) {
      likes.add(
          partial(
              side,
              doc("space", 1).append(side, 1).append("kind", 1).append("place", 1),
              doc(side, EXISTS)));
    }
    return Future.all(
        create("contents", contents),
        create("days", CountSource.OWN_DAYS.indexes()),
        create("likes", likes),
        create("heads", BY_ID),
        // So that every dump has it, and a restore replaces it.
        create("notes", BY_ID));
  }

  static Document partial(String name, Document key, Document filter) {
    return doc("name", name)
        .append("key", inRow(key))
        .append("partialFilterExpression", inRow(filter));
  }

  private Future<?> create(String collection, List<Document> indexes) {
    return driver.command(
        doc("createIndexes", collection).append("indexes", indexes), Driver.UNLIMITED);
  }

  Future<Boolean> isBehindMongos() {
    return driver
        .command(doc("hello", 1), Driver.PAGE)
        .map(hello -> "isdbgrid".equals(hello.getString("msg")));
  }

  /** By hashed {@code _id}: every write names it, and a viral content's likes spread evenly. */
  private Future<?> shard() {
    return isBehindMongos()
        .compose(
            mongos ->
                !mongos
                    ? succeededFuture()
                    : Sequence.each(
                            List.of("contents", "days", "likes"),
                            name ->
                                admin.command(
                                    doc("shardCollection", driver.database().getName() + "." + name)
                                        .append("key", doc("_id", "hashed")),
                                    Driver.UNLIMITED))
                        .onFailure(
                            failure ->
                                log.warn(
                                    "Could not shard contents, days and likes by hashed _id; they stay on one shard. Cause: {}",
                                    failure.getMessage()))
                        .otherwiseEmpty());
  }
}
