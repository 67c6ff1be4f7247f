package dev.tally.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.config.Backend;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.ProtocolVersion;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.RedisOptions;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the master that holds a key, and keeps one pipelined connection to each master.
 *
 * <p>Every connection is a plain one. The client's own Sentinel and Cluster modes retry and
 * reconnect unseen, but a journal must know of every break and never have a command sent twice.
 */
public final class RedisLink {
  /** Longer than any append's deadline, so that nothing lands after its line was given up. */
  private static final Duration TIMEOUT = Duration.ofMillis(2500);

  private static final Pattern POLICY = Pattern.compile("maxmemory_policy:(\\S+)");
  private static final Pattern RUN_ID = Pattern.compile("run_id:(\\S+)");

  private final Vertx vertx;
  private final Backend.Servers settings;
  private final Map<String, Future<Line>> lines = new HashMap<>();
  private int firstSeed;

  public RedisLink(Vertx vertx, Backend.Servers settings) {
    this.vertx = vertx;
    this.settings = settings;
  }

  /** One connection. Once it is closed it stays so. */
  static final class Line {
    private final Redis client;
    private final RedisConnection connection;
    private boolean closed;
    private String runId = "";

    private Line(Redis client, RedisConnection connection) {
      this.client = client;
      this.connection = connection;
      connection.exceptionHandler(failure -> close()).endHandler(end -> close());
    }

    Future<Response> send(Request request) {
      return connection
          .send(request)
          .timeout(TIMEOUT)
          .onFailure(
              failure -> {
                if (errorCode(failure).isEmpty()) {
                  close();
                }
              });
    }

    /** Names one run of the server's process. Empty if the server hides it. */
    String runId() {
      return runId;
    }

    boolean isClosed() {
      return closed;
    }

    /** Closing the connection would only return its lease. */
    private void close() {
      if (!closed) {
        closed = true;
        client.close();
      }
    }
  }

  /** The first word of the server's error, or nothing if the server did not answer. */
  static String errorCode(Throwable failure) {
    return failure instanceof Response error ? error.toString().split(" ", 2)[0] : "";
  }

  Future<Line> connect(String key) {
    return connect(key, firstSeed, new ArrayList<>());
  }

  /**
   * Tries each seed in turn, beginning with the last that was right. One that is cut off from the
   * others still answers, but may name a master that is gone.
   */
  private Future<Line> connect(String key, int index, List<String> failures) {
    List<URI> seeds = settings.redisUrls();
    URI seed = seeds.get(index);
    return locate(key, seed)
        .compose(this::line)
        .compose(RedisLink::requireNoEviction)
        .onSuccess(line -> firstSeed = index)
        .recover(
            failure -> {
              failures.add(address(seed) + ": " + failure.getMessage());
              return failures.size() < seeds.size()
                  ? connect(key, (index + 1) % seeds.size(), failures)
                  : failedFuture(
                      new IllegalStateException(
                          "cannot use Redis at " + String.join("; nor at ", failures), failure));
            });
  }

  public Future<?> close() {
    lines.values().forEach(line -> line.onSuccess(Line::close));
    return succeededFuture();
  }

  private Future<String> locate(String key, URI seed) {
    return switch (settings.redisMode()) {
      case SINGLE -> succeededFuture(url(seed, seed.getHost(), seed.getPort(), seed.getRawPath()));
      case SENTINEL ->
          line(url(seed, seed.getHost(), seed.getPort(), ""))
              .compose(line -> askSentinel(line, seed));
      case CLUSTER ->
          line(url(seed, seed.getHost(), seed.getPort(), ""))
              .compose(line -> askCluster(line, seed, key));
    };
  }

  private Future<String> askSentinel(Line sentinel, URI seed) {
    return sentinel
        .send(Request.cmd(Command.SENTINEL, "GET-MASTER-ADDR-BY-NAME", settings.redisMaster()))
        .compose(
            master ->
                master == null
                    ? failedFuture("Sentinel knows no master named " + settings.redisMaster())
                    : succeededFuture(
                        url(
                            seed,
                            master.get(0).toString(),
                            master.get(1).toInteger(),
                            seed.getRawPath())));
  }

  private static Future<String> askCluster(Line node, URI seed, String key) {
    Future<Response> slot = node.send(Request.cmd(Command.CLUSTER, "KEYSLOT", key));
    Future<Response> ranges = node.send(Request.cmd(Command.CLUSTER, "SLOTS"));
    return Future.all(slot, ranges)
        .compose(
            both -> {
              for (Response range : ranges.result()) {
                if (range.get(0).toInteger() <= slot.result().toInteger()
                    && slot.result().toInteger() <= range.get(1).toInteger()) {
                  Response host = range.get(2).get(0);
                  String name =
                      host == null || host.toString().isEmpty() ? seed.getHost() : host.toString();
                  return succeededFuture(url(seed, name, range.get(2).get(1).toInteger(), ""));
                }
              }
              return failedFuture("no master serves slot " + slot.result());
            });
  }

  /** The seed's scheme and password on another address. The client would read a plus as a space. */
  private static String url(URI seed, String host, int port, String database) {
    String user =
        seed.getRawUserInfo() == null ? "" : seed.getRawUserInfo().replace("+", "%2B") + "@";
    String bracketed = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    return seed.getScheme() + "://" + user + bracketed + ":" + (port < 0 ? 6379 : port) + database;
  }

  private Future<Line> line(String url) {
    Future<Line> line = lines.get(url);
    if (line == null || line.failed() || (line.succeeded() && line.result().isClosed())) {
      RedisOptions options =
          new RedisOptions()
              .setConnectionString(url)
              .setPreferredProtocolVersion(ProtocolVersion.RESP2)
              .setMaxWaitingHandlers(1 << 14);
      options.getNetClientOptions().setHostnameVerificationAlgorithm("HTTPS");
      Redis client = Redis.createClient(vertx, options);
      line =
          client
              .connect()
              .timeout(TIMEOUT)
              .map(connection -> new Line(client, connection))
              .onFailure(failure -> client.close());
      lines.put(url, line);
    }
    return line;
  }

  /** Reads INFO, since managed services often block CONFIG. */
  private static Future<Line> requireNoEviction(Line line) {
    return line.send(Request.cmd(Command.INFO))
        .compose(
            info -> {
              line.runId =
                  RUN_ID
                      .matcher(info.toString())
                      .results()
                      .map(id -> id.group(1))
                      .findAny()
                      .orElse("");
              Matcher policy = POLICY.matcher(info.toString());
              return policy.find() && !policy.group(1).equals("noeviction")
                  ? failedFuture(
                      "its maxmemory-policy is "
                          + policy.group(1)
                          + ", which may drop counts; set maxmemory-policy to noeviction")
                  : succeededFuture(line);
            });
  }

  private static String address(URI url) {
    return url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
  }
}
