package dev.tally.bench;

import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tally.testing.Child;
import dev.tally.testing.Mode;
import dev.tally.testing.MongoProcess;
import dev.tally.testing.RedisProcess;
import dev.tally.testing.TallyProcess;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** A service under measurement, with a fresh Redis and MongoDB if it needs them. */
final class Rig implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final RedisProcess redis;
  final MongoProcess mongo;
  Child service;

  Rig(Mode mode) {
    redis =
        mode == Mode.SERVERS
            ? RedisProcess.started("--appendonly", "yes", "--appendfsync", "everysec")
            : null;
    mongo = mode == Mode.SERVERS ? MongoProcess.started("--wiredTigerCacheSizeGB", "2") : null;
  }

  static Mode mode(String[] arguments) {
    return Mode.valueOf(arguments[0].toUpperCase(Locale.ROOT));
  }

  /**
   * With the launcher's flags, and the heap that BENCH_HEAP names, if it is set.
   *
   * @param settings the settings file, with single quotes
   */
  static Rig tally(Mode mode, String settings, String... javaFlags) throws IOException {
    Rig rig = new Rig(mode);
    TallyProcess node =
        new TallyProcess()
            .javaFlags("@" + Path.of("conf", "jvm.options").toAbsolutePath())
            .javaFlags(javaFlags);
    if (System.getenv("BENCH_HEAP") != null) {
      node.javaFlags("-Xmx" + System.getenv("BENCH_HEAP"));
    }
    node.set(
        "TALLY_CONFIG",
        Files.writeString(node.folder().resolve("tally.yaml"), settings.replace('\'', '"'))
            .toString());
    return rig.start(
        mode == Mode.SERVERS ? node.stores(rig.redis.url(), rig.mongo.url("tally")) : node);
  }

  Rig start(Child child) {
    service = child;
    child.start();
    return this;
  }

  /** Repeats a request that gets 503, as a client should. */
  JsonObject call(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + service.address() + path))
            .header("Authorization", "Bearer " + TallyProcess.KEY)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    for (int attempt = 1; ; attempt++) {
      HttpResponse<String> response =
          CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
      if (response.statusCode() < 300) {
        return response.body().isEmpty() ? new JsonObject() : new JsonObject(response.body());
      } else if (response.statusCode() != 503 || attempt == 100) {
        throw new IllegalStateException(path + " gave " + response.body());
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
    }
  }

  void flush() {
    call("POST", "/v1/flush", "");
  }

  /** Sends events, each a JSON object, in the largest batches. */
  void events(Stream<String> events) {
    Iterators.partition(events.iterator(), 10_000)
        .forEachRemaining(
            batch -> call("POST", "/v1/events", "{\"events\":[" + String.join(",", batch) + "]}"));
  }

  static String event(String type, String content, String user, long at) {
    return "{\"type\":\""
        + type
        + "\",\"content\":\""
        + content
        + (user == null ? "\"" : "\",\"user\":\"" + user + "\"")
        + ",\"at\":"
        + at
        + "}";
  }

  @Override
  public void close() {
    Stream.of(service, redis, mongo).filter(Objects::nonNull).forEach(Child::close);
  }
}
