package dev.tally.mongo;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.tally.async.Sequence;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.bson.BsonWriter;

/** Cuts rows into commands and sends them, a share at a time. */
final class Bulks {
  private static final int ROWS_PER_SHARE = 2000;

  /** Far below MongoDB's 16 MB, and little for a small heap. */
  private static final int BYTES_PER_SHARE = 1 << 20;

  /** From this many on, one update of them all costs MongoDB less than one for each. */
  private static final int MIN_ALIKE = 16;

  private record Target(Indexes.Table table, boolean inserts, boolean moving) {}

  /** All that an ended like leaves. A job's rows mostly share it. */
  private record Remains(long wishedAt, long upTo) {}

  private final Driver driver;

  /** An update of many rows may miss one that is moving between shards. */
  private final boolean sharded;

  private final String space;
  private final Iterator<Store.Put> left;

  /** The last share is built, and its moving rows and all before them are written. */
  private Future<?> movesWritten = succeededFuture();

  Bulks(Driver driver, boolean sharded, String space, Iterator<Store.Put> left) {
    this.driver = driver;
    this.sharded = sharded;
    this.space = space;
    this.left = left;
  }

  /** Two at a time, so that one is built and sent while MongoDB works on the other. */
  Future<Void> sendAll() {
    return Future.join(Sequence.repeat(this::sendNext), Sequence.repeat(this::sendNext)).mapEmpty();
  }

  private Future<Boolean> sendNext() {
    Future<Map<Target, BulkCommand>> share =
        movesWritten.compose(before -> driver.context().executeBlocking(this::build, false));
    movesWritten = share.compose(commands -> send(commands, true));
    return movesWritten
        .compose(moved -> send(share.result(), false))
        .map(sent -> !share.result().isEmpty());
  }

  private Map<Target, BulkCommand> build() {
    Map<Target, BulkCommand> commands = new HashMap<>();
    Map<Remains, List<Store.Put>> ended = new LinkedHashMap<>();
    for (int rows = 0, bytes = 0;
        left.hasNext() && rows < ROWS_PER_SHARE && bytes < BYTES_PER_SHARE;
        rows++) {
      Store.Put put = left.next();
      if (!sharded && !put.isNew() && put.row() instanceof Row.Unliked row) {
        ended
            .computeIfAbsent(new Remains(row.wishedAt(), row.upTo()), any -> new ArrayList<>())
            .add(put);
      } else {
        bytes += commandFor(put, commands).add(idOf(put), fieldsOf(put));
      }
    }
    for (List<Store.Put> alike : ended.values()) {
      BulkCommand command = commandFor(alike.get(0), commands);
      if (alike.size() >= MIN_ALIKE) {
        command.updateAll(Lists.transform(alike, this::idOf), fieldsOf(alike.get(0)));
      } else {
        alike.forEach(put -> command.add(idOf(put), fieldsOf(put)));
      }
    }
    return commands;
  }

  private static BulkCommand commandFor(Store.Put put, Map<Target, BulkCommand> commands) {
    return commands.computeIfAbsent(
        new Target(Indexes.Table.of(put.row().key()), put.isNew(), put.isMoving()),
        target -> new BulkCommand(target.table().storedName(), target.inserts()));
  }

  private String idOf(Store.Put put) {
    return Layout.id(space, put.row().key());
  }

  private Consumer<BsonWriter> fieldsOf(Store.Put put) {
    return out -> new RowWriter(out, space).write(put.row());
  }

  private Future<?> send(Map<Target, BulkCommand> commands, boolean moving) {
    return Future.join(
        Maps.filterKeys(commands, target -> target.moving() == moving).values().stream()
            .map(command -> command.send(driver))
            .toList());
  }
}
