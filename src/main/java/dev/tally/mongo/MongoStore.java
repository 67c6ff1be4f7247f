package dev.tally.mongo;

import static dev.tally.mongo.Documents.doc;
import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Iterators;
import dev.tally.async.Sequence;
import dev.tally.format1.Format1;
import dev.tally.model.RowKey;
import dev.tally.store.Head;
import dev.tally.store.Indexes.Table;
import dev.tally.store.Row;
import dev.tally.store.Store;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.mongo.FindOptions;
import io.vertx.ext.mongo.MongoClient;
import io.vertx.ext.mongo.UpdateOptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The store in MongoDB. */
final class MongoStore implements Store {
  private static final int DUPLICATE_KEY = 11000;
  private static final String STATE = "state";

  /** Even of the largest rows, a command stays below MongoDB's 16 MB. */
  private static final int ROWS_PER_BULK = 2000;

  /** Building and reading a larger lookup would stall every request for milliseconds. */
  private static final int MAX_KEYS_ON_LOOP = 500;

  private final Context context;
  private final MongoClient client;

  MongoStore(Context context, MongoClient client) {
    this.context = context;
    this.client = client;
  }

  @Override
  public Future<Head> head(String space, Head initial) {
    JsonObject id = doc("_id", space);
    return client
        .findOne("heads", id, null)
        .compose(
            stored ->
                stored != null
                    ? succeededFuture(stored)
                    : client.findOneAndUpdateWithOptions(
                        "heads",
                        id,
                        doc("$setOnInsert", fields(initial)),
                        new FindOptions(),
                        new UpdateOptions().setUpsert(true).setReturningNewDocument(true)))
        .map(
            stored ->
                Format1.head(
                    bytes(stored, stored.containsKey(STATE) ? STATE : Format1.HEAD_FIELD)));
  }

  @Override
  public Future<Boolean> swap(String space, Head next) {
    return client
        .updateCollection(
            "heads",
            doc("_id", space).put("version", next.version() - 1),
            doc("$set", fields(next)).put("$unset", doc(Format1.HEAD_FIELD, 1)))
        .map(result -> result.getDocMatched() == 1);
  }

  private static JsonObject fields(Head head) {
    return doc("version", head.version()).put(STATE, doc("$binary", head.encode()));
  }

  private static byte[] bytes(JsonObject document, String field) {
    return document.getJsonObject(field).getBinary("$binary");
  }

  @Override
  public Future<List<String>> spaces() {
    return client
        .distinct("heads", "_id", String.class.getName())
        .map(names -> names.stream().map(String.class::cast).sorted().toList());
  }

  @Override
  public Future<Void> putChunk(String space, Chunk chunk, byte[] bytes) {
    return bulk(
        "insert",
        "chunks",
        "documents",
        List.of(doc("_id", id(space, chunk)).put("bytes", doc("$binary", bytes))));
  }

  @Override
  public Future<Optional<byte[]>> getChunk(String space, Chunk chunk) {
    return client
        .findOne("chunks", doc("_id", id(space, chunk)), null)
        .map(
            found ->
                Optional.ofNullable(found)
                    .map(document -> Format1.chunk(bytes(document, "bytes"))));
  }

  @Override
  public Future<Void> dropChunks(String space, long upTo) {
    return client
        .removeDocuments(
            "chunks", doc("_id", doc("$gt", space + ':').put("$lt", chunksOf(space, upTo + 1))))
        .mapEmpty();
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
    boolean many = keys.size() > MAX_KEYS_ON_LOOP;
    List<Future<List<Row>>> finds = new ArrayList<>();
    keys.stream()
        .collect(Collectors.groupingBy(Table::of))
        .forEach(
            (table, some) ->
                finds.add(
                    run(many, () -> find(space, table, some))
                        .compose(find -> find)
                        .compose(found -> run(many, () -> read(table, found)))));
    return Future.all(finds)
        .map(all -> finds.stream().flatMap(find -> find.result().stream()).toList());
  }

  private Future<List<JsonObject>> find(String space, Table table, List<? extends RowKey> keys) {
    JsonArray ids = new JsonArray(keys.stream().map(key -> Documents.id(space, key)).toList());
    // One more than it can find, so that the server closes the cursor at once.
    return client.findWithOptions(
        Documents.collection(table),
        doc("_id", doc("$in", ids)),
        new FindOptions().setBatchSize(keys.size() + 1));
  }

  private static List<Row> read(Table table, List<JsonObject> documents) {
    return documents.stream().map(document -> Documents.read(table, document)).toList();
  }

  private <T> Future<T> run(boolean offLoop, Supplier<T> work) {
    return offLoop ? context.executeBlocking(work::get, false) : succeededFuture(work.get());
  }

  @Override
  public Future<Void> apply(String space, Iterable<Put> puts) {
    // Two streams of bulks, so that one is built while MongoDB works on the other.
    Iterator<List<Put>> bulks = Iterators.partition(puts.iterator(), ROWS_PER_BULK);
    Iterable<List<Put>> shared = () -> bulks;
    Function<List<Put>, Future<?>> write =
        some -> context.executeBlocking(() -> write(space, some), false).compose(Future::join);
    return Future.join(Sequence.each(shared, write), Sequence.each(shared, write)).mapEmpty();
  }

  /** Inserts are the cheaper write, and with no upsert a duplicate key can mean only "done". */
  private List<Future<Void>> write(String space, List<Put> puts) {
    Map<Table, List<JsonObject>> inserts = new EnumMap<>(Table.class);
    Map<Table, List<JsonObject>> updates = new EnumMap<>(Table.class);
    for (Put put : puts) {
      JsonObject document = Documents.write(space, put.row());
      (put.isNew() ? inserts : updates)
          .computeIfAbsent(Table.of(put.row().key()), table -> new ArrayList<>())
          .add(put.isNew() ? document : guarded(document));
    }
    List<Future<Void>> bulks = new ArrayList<>();
    inserts.forEach(
        (table, documents) ->
            bulks.add(bulk("insert", Documents.collection(table), "documents", documents)));
    updates.forEach(
        (table, changes) ->
            bulks.add(bulk("update", Documents.collection(table), "updates", changes)));
    return bulks;
  }

  private static JsonObject guarded(JsonObject document) {
    return doc("q", doc("_id", document.remove("_id"))).put("u", doc("$max", document));
  }

  /** A command takes no write concern from the client, and reports errors inside a good reply. */
  private Future<Void> bulk(
      String command, String collection, String field, List<JsonObject> items) {
    JsonObject request =
        doc(command, collection)
            .put(field, new JsonArray(items))
            .put("ordered", false)
            .put("writeConcern", doc("w", "majority").put("j", true));
    return client
        .runCommand(command, request)
        .compose(
            reply -> {
              Optional<JsonObject> error =
                  reply.getJsonArray("writeErrors", new JsonArray()).stream()
                      .map(JsonObject.class::cast)
                      .filter(failed -> failed.getInteger("code") != DUPLICATE_KEY)
                      .findAny()
                      .or(() -> Optional.ofNullable(reply.getJsonObject("writeConcernError")));
              // The code only: the text may quote a document, and with it a user's id.
              return error.isEmpty()
                  ? succeededFuture()
                  : failedFuture(
                      "MongoDB refused to "
                          + command
                          + " "
                          + collection
                          + " with error code "
                          + error.get().getInteger("code"));
            });
  }
}
