package dev.tally.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.testing.TestTally;
import io.vertx.core.Future;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.mongo.MongoClient;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A running Tally's stores, reached behind its back. */
record RawStores(TestTally tally) {
  boolean isEmbedded() {
    return tally.config().containsKey("data");
  }

  void sql(String update) throws SQLException {
    try (Connection connection = connect("store.db");
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(update);
    }
  }

  <T> T mongo(Function<MongoClient, Future<T>> call) {
    JsonObject config = JsonObject.of("connection_string", tally.config().getString("mongoUrl"));
    MongoClient client = MongoClient.create(tally.vertx(), config);
    try {
      return call.apply(client).await();
    } finally {
      client.close().await();
    }
  }

  /** Every live record as text, after where it lies. In Redis, those of these spaces. */
  List<String> records(List<String> spaces) throws SQLException {
    List<String> records = new ArrayList<>();
    if (isEmbedded()) {
      addTables("store.db", records);
      addTables("journal.db", records);
    } else {
      for (String name : mongo(MongoClient::getCollections)) {
        mongo(client -> client.find(name, new JsonObject()))
            .forEach(document -> records.add("mongo " + name + " " + text(document)));
      }
      spaces.forEach(space -> addKeys(space, records));
    }
    return records;
  }

  /** SQLite's own check of both files. */
  List<String> faultsOfFiles() throws SQLException {
    try (Connection store = connect("store.db");
        Connection journal = connect("journal.db")) {
      return Stream.concat(
              rows(store, "PRAGMA integrity_check").stream(),
              rows(journal, "PRAGMA integrity_check").stream())
          .toList();
    }
  }

  private Connection connect(String file) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:sqlite:" + Path.of(tally.config().getString("data"), file));
  }

  private void addTables(String file, List<String> records) throws SQLException {
    try (Connection connection = connect(file)) {
      for (String table : rows(connection, "SELECT name FROM sqlite_schema WHERE type = 'table'")) {
        rows(connection, "SELECT * FROM " + table)
            .forEach(row -> records.add(file + " " + table + " " + row));
      }
    }
  }

  private static List<String> rows(Connection connection, String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery(query)) {
      while (found.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          cells.add(text(found.getObject(i)));
        }
        rows.add(String.join(" ", cells));
      }
    }
    return rows;
  }

  private void addKeys(String space, List<String> records) {
    Redis redis = Redis.createClient(tally.vertx(), tally.config().getString("redisUrl"));
    for (Response found : redis.send(Request.cmd(Command.KEYS, "*{" + space + "}*")).await()) {
      String key = found.toString();
      Request read =
          switch (redis.send(Request.cmd(Command.TYPE, key)).await().toString()) {
            case "list" -> Request.cmd(Command.LRANGE, key, 0, -1);
            case "string" -> Request.cmd(Command.GET, key);
            case "zset" -> Request.cmd(Command.ZRANGE, key, 0, -1);
            default -> Request.cmd(Command.HGETALL, key);
          };
      records.add("redis " + key + " " + text(redis.send(read).await()));
    }
    redis.close().await();
  }

  /** Bytes are spelled out, so that an id within them is found. */
  private static String text(Object value) {
    if (value instanceof byte[] bytes) {
      return new String(bytes, ISO_8859_1);
    } else if (value instanceof JsonObject json) {
      return json.containsKey("$binary")
          ? text(json.getBinary("$binary"))
          : json.stream().map(field -> field.getKey() + text(field.getValue())).toList().toString();
    } else if (value instanceof JsonArray json) {
      return json.stream().map(RawStores::text).toList().toString();
    } else if (value instanceof Response reply && reply.type() == ResponseType.BULK) {
      return text(reply.toBytes());
    } else if (value instanceof Response reply && reply.isMap() && !reply.isArray()) {
      return reply.getKeys().stream().map(key -> key + text(reply.get(key))).toList().toString();
    } else if (value instanceof Response reply && reply.isArray()) {
      return reply.stream().map(RawStores::text).toList().toString();
    }
    return String.valueOf(value);
  }
}
