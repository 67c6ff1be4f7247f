package dev.tally.mongo;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.bson.BsonBinaryWriter;
import org.bson.BsonWriter;
import org.bson.Document;
import org.bson.RawBsonDocument;
import org.bson.io.BasicOutputBuffer;

/** An unordered insert or update of one collection, written straight as BSON. */
final class BulkCommand {
  private static final int DUPLICATE_KEY = 11000;

  private final String collection;
  private final boolean inserts;
  private final BasicOutputBuffer bytes = new BasicOutputBuffer(1 << 14);
  private final BsonBinaryWriter out = new BsonBinaryWriter(bytes);

  BulkCommand(String collection, boolean inserts) {
    this.collection = collection;
    this.inserts = inserts;
    out.writeStartDocument();
    out.writeString(inserts ? "insert" : "update", collection);
    out.writeBoolean("ordered", false);
    // A command takes no write concern from the client.
    out.writeStartDocument("writeConcern");
    out.writeString("w", "majority");
    out.writeBoolean("j", true);
    out.writeEndDocument();
    out.writeStartArray(inserts ? "documents" : "updates");
  }

  /** Gives how many bytes that took. */
  int add(String id, Consumer<BsonWriter> fields) {
    int before = bytes.getPosition();
    out.writeStartDocument();
    if (inserts) {
      out.writeString("_id", id);
      fields.accept(out);
    } else {
      out.writeStartDocument("q");
      out.writeString("_id", id);
      out.writeEndDocument();
      raiseTo(fields);
    }
    out.writeEndDocument();
    return bytes.getPosition() - before;
  }

  /** One update that gives all these rows the same fields. */
  void updateAll(List<String> ids, Consumer<BsonWriter> fields) {
    out.writeStartDocument();
    out.writeStartDocument("q");
    out.writeStartDocument("_id");
    out.writeStartArray("$in");
    ids.forEach(out::writeString);
    out.writeEndArray();
    out.writeEndDocument();
    out.writeEndDocument();
    raiseTo(fields);
    out.writeBoolean("multi", true);
    out.writeEndDocument();
  }

  private void raiseTo(Consumer<BsonWriter> fields) {
    out.writeStartDocument("u");
    out.writeStartDocument("$max");
    fields.accept(out);
    out.writeEndDocument();
    out.writeEndDocument();
  }

  /** With no upsert, a duplicate key can mean only "done". Errors come inside a good reply. */
  Future<Void> send(Driver driver) {
    out.writeEndArray();
    out.writeEndDocument();
    return driver
        .command(
            new RawBsonDocument(bytes.getInternalBuffer(), 0, bytes.getPosition()), Driver.PAGE)
        .compose(
            reply -> {
              Optional<Document> error =
                  reply.getList("writeErrors", Document.class, List.of()).stream()
                      .filter(failed -> failed.getInteger("code") != DUPLICATE_KEY)
                      .findAny()
                      .or(
                          () ->
                              Optional.ofNullable(reply.get("writeConcernError", Document.class)));
              // The code only: the text may quote a document, and with it a user's id.
              return error.isEmpty()
                  ? succeededFuture()
                  : failedFuture(
                      "MongoDB refused to write "
                          + collection
                          + " with error code "
                          + error.get().getInteger("code"));
            });
  }
}
