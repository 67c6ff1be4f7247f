package dev.tally.sqlite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.tally.format1.Format1;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Indexes.Table;
import dev.tally.store.Row;
import dev.tally.store.Store;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The store in SQLite. */
final class SqliteStore implements Store {
  /** Larger reads, such as a flush's, go to another connection, so as not to delay single likes. */
  private static final int MAX_QUICK_KEYS = 500;

  /** Starting a statement costs more than a lookup, so each looks up this many keys, or nulls. */
  private static final int KEYS_PER_SELECT = 32;

  /** It also costs a third as much as inserting a like. */
  private static final int ROWS_PER_INSERT = 20;

  private static final int ROWS_PER_BATCH = 500;

  private static final Map<Table, String> SELECTS =
      Maps.toMap(List.of(Table.values()), table -> RowColumns.select(table, KEYS_PER_SELECT));

  private static final Map<Table, String> INSERTS =
      Maps.toMap(List.of(Table.values()), table -> RowColumns.insert(table, ROWS_PER_INSERT));
  private static final Map<Table, String> UPDATES =
      Maps.toMap(List.of(Table.values()), RowColumns::update);

  /** In the list's own order, an entry costs half as much, and each page is written once. */
  private static final List<String> LIST_NEW_LIKES =
      Stream.of(Indexes.Side.values())
          .map(RowColumns::name)
          .map(
              """
      INSERT OR FAIL INTO likes_by_%1$s
      SELECT space || ':' || %1$s, kind, since, arrival, number FROM likes
      WHERE number > ? AND %1$s IS NOT NULL ORDER BY 1, 2, 3, 4"""
                  ::formatted)
          .toList();

  /** For each table and its key. The lists of likes follow by their triggers. */
  private static final List<String> DROPS =
      Stream.of(
              "chunks rowid",
              "likes number",
              "contents space,id,day",
              "days space,id,day",
              "kinds space,id,day,kind",
              "latest_kinds space,id,kind",
              "tags space,tag,id",
              "imports space,id")
          .map(
              table ->
                  "DELETE FROM %1$s WHERE (%2$s) IN (SELECT %2$s FROM %1$s WHERE space = ? LIMIT ?)"
                      .formatted((Object[]) table.split(" ")))
          .toList();

  private record Change(Table table, boolean inserts) {}

  private final Database writer;
  private final Database lookups;
  private final Database scans;

  private final List<FileScrubber> scrubbers;

  private final long identity;

  SqliteStore(
      Database writer,
      Database lookups,
      Database scans,
      List<FileScrubber> scrubbers,
      long identity) {
    this.identity = identity;
    this.scrubbers = scrubbers;
    this.writer = writer;
    this.lookups = lookups;
    this.scans = scans;
  }

  @Override
  public Future<Long> identity() {
    return Future.succeededFuture(identity);
  }

  @Override
  public Future<Optional<Head>> head(String space) {
    // Not on the writer, which a flush may hold for seconds.
    return lookups.run(() -> storedHead(lookups, space));
  }

  @Override
  public Future<Head> create(String space, Head initial) {
    return writer.run(
        () -> {
          writer.update(
              "INSERT OR IGNORE INTO heads VALUES (?, ?, ?)",
              space,
              initial.version(),
              initial.encode());
          return storedHead(writer, space).orElseThrow();
        });
  }

  private static Optional<Head> storedHead(Database database, String space) throws SQLException {
    return database
        .list("SELECT head FROM heads WHERE space = ?", row -> Format1.head(row.getBytes(1)), space)
        .stream()
        .findAny();
  }

  @Override
  public Future<Void> scrub() {
    return Future.all(scrubbers.stream().map(FileScrubber::scrub).toList()).mapEmpty();
  }

  @Override
  public Future<Boolean> swap(String space, Head next) {
    String sql = "UPDATE heads SET version = ?2, head = ?3 WHERE space = ?1 AND version = ?2 - 1";
    return writer.run(() -> writer.update(sql, space, next.version(), next.encode()) == 1);
  }

  @Override
  public Future<List<String>> spaces() {
    return scans.run(
        () -> scans.list("SELECT space FROM heads ORDER BY space", row -> row.getString(1)));
  }

  @Override
  public Future<List<Note>> notes(String prefix) {
    return lookups.run(
        () ->
            lookups.list(
                "SELECT key, version, body FROM notes WHERE key >= ? AND key < ? ORDER BY key",
                row -> new Note(row.getString(1), row.getLong(2), Buffer.buffer(row.getBytes(3))),
                prefix,
                Note.endOf(prefix)));
  }

  @Override
  public Future<Boolean> swapNote(Note next) {
    String sql =
        next.version() == 1
            ? "INSERT OR IGNORE INTO notes VALUES (?1, ?2, ?3)"
            : "UPDATE notes SET version = ?2, body = ?3 WHERE key = ?1 AND version = ?2 - 1";
    return writer.run(
        () -> writer.update(sql, next.key(), next.version(), next.body().getBytes()) == 1);
  }

  @Override
  public Future<Void> putChunk(String space, Chunk chunk, byte[] bytes) {
    return writer
        .run(
            () ->
                writer.update(
                    "INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)",
                    space,
                    chunk.upTo(),
                    chunk.record(),
                    chunk.index(),
                    bytes))
        .mapEmpty();
  }

  @Override
  public Future<Optional<byte[]>> getChunk(String space, Chunk chunk) {
    String sql =
        "SELECT bytes FROM chunks WHERE space = ? AND up_to = ? AND record = ? AND part = ?";
    return writer.run(
        () ->
            writer
                .list(
                    sql,
                    row -> Format1.chunk(row.getBytes(1)),
                    space,
                    chunk.upTo(),
                    chunk.record(),
                    chunk.index())
                .stream()
                .findAny());
  }

  @Override
  public Future<Void> dropChunks(String space, long upTo) {
    return writer
        .run(() -> writer.update("DELETE FROM chunks WHERE space = ? AND up_to <= ?", space, upTo))
        .mapEmpty();
  }

  @Override
  public Future<List<Row>> get(String space, Collection<? extends RowKey> keys) {
    Database reader = keys.size() <= MAX_QUICK_KEYS ? lookups : scans;
    return reader.runInTransaction(
        () -> {
          List<Row> found = new ArrayList<>();
          for (var group : keys.stream().collect(Collectors.groupingBy(Table::of)).entrySet()) {
            Table table = group.getKey();
            for (var some : Lists.partition(group.getValue(), KEYS_PER_SELECT)) {
              Object[] values = RowColumns.keyValues(space, some, KEYS_PER_SELECT);
              found.addAll(
                  reader.list(
                      requireNonNull(SELECTS.get(table)),
                      row -> RowColumns.read(table, row),
                      values));
            }
          }
          return found;
        });
  }

  @Override
  public Future<Void> apply(String space, Iterable<Put> puts) {
    return writer
        .runInTransaction(
            () -> {
              long lastLike = lastLike();
              for (List<Put> some : Iterables.partition(puts, ROWS_PER_BATCH)) {
                Map<Change, List<Row>> groups = new LinkedHashMap<>();
                for (Put put : some) {
                  groups
                      .computeIfAbsent(
                          new Change(Table.of(put.row().key()), put.isNew()),
                          change -> new ArrayList<>())
                      .add(put.row());
                }
                for (var group : groups.entrySet()) {
                  write(space, group.getKey(), group.getValue());
                }
              }
              for (String listing : lastLike() > lastLike ? LIST_NEW_LIKES : List.<String>of()) {
                writer.update(listing, lastLike);
              }
              return true;
            })
        .mapEmpty();
  }

  @Override
  public Future<Boolean> dropSome(String space) {
    return writer.runInTransaction(
        () -> {
          for (String delete : DROPS) {
            for (String shelf : Subject.shelvesOf(space)) {
              if (writer.update(delete, shelf, ROWS_PER_BATCH) > 0) {
                return true;
              }
            }
          }
          return false;
        });
  }

  private long lastLike() throws SQLException {
    return writer.list("SELECT max(number) FROM likes", row -> row.getLong(1)).get(0);
  }

  private void write(String space, Change change, List<Row> rows) throws SQLException {
    if (change.inserts()) {
      writer.updateAll(
          requireNonNull(INSERTS.get(change.table())),
          Lists.partition(rows, ROWS_PER_INSERT),
          some -> RowColumns.values(space, some, ROWS_PER_INSERT));
    } else {
      writer.updateAll(
          requireNonNull(UPDATES.get(change.table())), rows, row -> RowColumns.values(space, row));
    }
  }
}
