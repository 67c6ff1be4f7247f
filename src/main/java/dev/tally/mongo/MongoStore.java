package dev.tally.mongo;

import static dev.tally.mongo.Layout.doc;
import static io.vertx.core.Future.succeededFuture;

import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.reactivestreams.client.MongoCollection;
import dev.tally.format1.Format1;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Head;
import dev.tally.store.Indexes.Table;
import dev.tally.store.Row;
import dev.tally.store.Store;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.bson.BsonBinary;
import org.bson.Document;
import org.bson.types.Binary;

/** The store in MongoDB. */
final class MongoStore implements Store {
  private static final String STATE = "state";
  private static final int ROWS_PER_DROP = 2000;

  private final Driver driver;

  private final DatabaseStamp stamp;

  private final boolean sharded;

  MongoStore(Driver driver, DatabaseStamp stamp, boolean sharded) {
    this.sharded = sharded;
    this.driver = driver;
    this.stamp = stamp;
  }

  @Override
  public Future<Long> stamp() {
    return stamp.current();
  }

  @Override
  public Future<Optional<Head>> head(String space) {
    return driver
        .list(heads().find(doc("_id", space)).first(), MongoStore::head)
        .map(found -> found.stream().findAny());
  }

  @Override
  public Future<Head> create(String space, Head initial) {
    FindOneAndUpdateOptions upsert =
        new FindOneAndUpdateOptions().upsert(true).returnDocument(ReturnDocument.AFTER);
    return driver
        .list(
            heads()
                .findOneAndUpdate(doc("_id", space), doc("$setOnInsert", fields(initial)), upsert),
            MongoStore::head)
        .map(found -> found.get(0));
  }

  private static Head head(Document stored) {
    return Format1.head(bytes(stored, stored.containsKey(STATE) ? STATE : Format1.HEAD_FIELD));
  }

  @Override
  public Future<Boolean> swap(String space, Head next) {
    return driver
        .list(
            heads()
                .updateOne(
                    doc("_id", space).append("version", next.version() - 1),
                    doc("$set", fields(next)).append("$unset", doc(Format1.HEAD_FIELD, 1))))
        .map(results -> results.get(0).getMatchedCount() == 1);
  }

  private MongoCollection<Document> heads() {
    return driver.collection("heads", Driver.LOOKUP);
  }

  private static Document fields(Head head) {
    return doc("version", head.version()).append(STATE, head.encode());
  }

  private static byte[] bytes(Document document, String field) {
    return document.get(field, Binary.class).getData();
  }

  @Override
  public Future<List<String>> spaces() {
    return driver
        .list(heads().distinct("_id", String.class))
        .map(names -> names.stream().sorted().toList());
  }

  @Override
  public Future<List<Note>> notes(String prefix) {
    return driver.list(
        noteCollection()
            .find(doc("_id", doc("$gte", prefix).append("$lt", Note.endOf(prefix))))
            .sort(doc("_id", 1)),
        found ->
            new Note(
                found.getString("_id"),
                found.getLong("version"),
                Buffer.buffer(bytes(found, "body"))));
  }

  @Override
  public Future<Boolean> swapNote(Note next) {
    Document id = doc("_id", next.key());
    Document fields = doc("version", next.version()).append("body", next.body().getBytes());
    return next.version() == 1
        ? driver
            .list(
                noteCollection()
                    .updateOne(id, doc("$setOnInsert", fields), new UpdateOptions().upsert(true)))
            .map(results -> results.get(0).getUpsertedId() != null)
        : driver
            .list(
                noteCollection()
                    .updateOne(id.append("version", next.version() - 1), doc("$set", fields)))
            .map(results -> results.get(0).getMatchedCount() == 1);
  }

  private MongoCollection<Document> noteCollection() {
    return driver.collection("notes", Driver.LOOKUP);
  }

  @Override
  public Future<Void> putChunk(String space, Chunk chunk, byte[] bytes) {
    BulkCommand insert = new BulkCommand("chunks", true);
    insert.add(id(space, chunk), out -> out.writeBinaryData("bytes", new BsonBinary(bytes)));
    return insert.send(driver);
  }

  @Override
  public Future<Optional<byte[]>> getChunk(String space, Chunk chunk) {
    return driver
        .list(
            chunks().find(doc("_id", id(space, chunk))).first(),
            found -> Format1.chunk(bytes(found, "bytes")))
        .map(found -> found.stream().findAny());
  }

  @Override
  public Future<Void> dropChunks(String space, long upTo) {
    return driver
        .list(
            chunks()
                .deleteMany(
                    doc("_id", doc("$gt", space + ':').append("$lt", chunksOf(space, upTo + 1)))))
        .mapEmpty();
  }

  private MongoCollection<Document> chunks() {
    return driver.collection("chunks", Driver.PAGE);
  }

  private static String id(String space, Chunk chunk) {
    return chunksOf(space, chunk.upTo())
        + ':'
        + Long.toHexString(chunk.record())
        + ':'
        + chunk.index();
  }

  private static String chunksOf(String space, long upTo) {
    return space + ':' + HexFormat.of().toHexDigits(upTo);
  }

  @Override
  public Future<List<Row>> get(String space, Collection<? extends RowKey> keys) {
    Map<Table, List<String>> ids = new EnumMap<>(Table.class);
    keys.forEach(
        key ->
            ids.computeIfAbsent(Table.of(key), table -> new ArrayList<>())
                .add(Layout.id(space, key)));
    List<Future<List<Row>>> finds = new ArrayList<>();
    // One more than it can find, so that the server closes the cursor at once.
    ids.forEach(
        (table, some) ->
            finds.add(
                driver.list(
                    driver
                        .collection(table.storedName(), Driver.LOOKUP)
                        .find(doc("_id", doc("$in", some)), StoredFields.class)
                        .batchSize(some.size() + 1),
                    stored -> stored.row(table))));
    return finds.size() == 1
        ? finds.get(0)
        : Future.all(finds)
            .map(all -> finds.stream().flatMap(find -> find.result().stream()).toList());
  }

  @Override
  public Future<Void> apply(String space, Iterable<Put> puts) {
    return new Bulks(driver, sharded, space, puts.iterator()).sendAll();
  }

  @Override
  public Future<Boolean> dropSome(String space) {
    List<Future<Boolean>> drops =
        Stream.of(Table.values())
            .map(Table::storedName)
            .distinct()
            .flatMap(name -> Subject.shelvesOf(space).stream().map(shelf -> dropSome(name, shelf)))
            .toList();
    return Future.all(drops)
        .compose(dropped -> dropSome("chunks", space))
        .map(chunks -> chunks || drops.stream().anyMatch(Future::result));
  }

  /** By their ids, since one delete of a whole range has no limit. */
  private Future<Boolean> dropSome(String name, String shelf) {
    MongoCollection<Document> collection = driver.collection(name, Driver.PAGE);
    return driver
        .list(
            collection
                .find(doc("_id", doc("$gte", shelf + ':').append("$lt", shelf + ';')))
                .projection(doc("_id", 1))
                .limit(ROWS_PER_DROP),
            found -> found.getString("_id"))
        .compose(
            ids ->
                ids.isEmpty()
                    ? succeededFuture(false)
                    : driver.list(collection.deleteMany(doc("_id", doc("$in", ids)))).map(true));
  }
}
