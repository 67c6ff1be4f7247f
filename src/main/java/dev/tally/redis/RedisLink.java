package dev.tally.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.tally.config.Backend;
import io.vertx.core.Future;
import io.vertx.core.Promise;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the master that holds a key, and keeps one pipelined connection to each master.
 *
 * <p>Every connection is a plain one. The client's own Sentinel and Cluster modes retry and
 * reconnect unseen, but a journal must know of every break and never have a command sent twice.
 */
public final class RedisLink {
  /** Longer than any append's deadline, so that nothing lands after its connection was given up. */
  private static final Duration TIMEOUT = Duration.ofMillis(2500);

  private static final Logger log = LoggerFactory.getLogger(RedisLink.class);
  private static final long LOADING_POLL_MILLIS = 250;

  /** Only a replica says these. Behind a managed endpoint, a new connection finds the master. */
  private static final Set<String> DEMOTED = Set.of("READONLY", "MASTERDOWN");

  private final Vertx vertx;
  private final Backend.Servers settings;
  private final Map<String, Future<Connection>> byUrl = new HashMap<>();
  private final MasterLocator locator;
  private final Set<String> reachedKeys = new HashSet<>();
  private int firstSeed;
  private boolean saidLoading;
  private boolean closed;

  public RedisLink(Vertx vertx, Backend.Servers settings) {
    this.vertx = vertx;
    this.settings = settings;
    locator = new MasterLocator(settings, this::connectionTo);
  }

  /** The server is reading its data from disk, and will serve when it has. */
  private static final class Loading extends IllegalStateException {
    Loading(String message) {
      super(message);
    }
  }

  /** One connection. Once it is closed it stays so. */
  static final class Connection {
    private final Redis client;
    private final RedisConnection connection;
    private boolean closed;
    private ServerInfo info = new ServerInfo(Map.of());

    private Connection(Redis client, RedisConnection connection) {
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
                String code = errorCode(failure);
                if (code.isEmpty() || DEMOTED.contains(code)) {
                  close();
                }
              });
    }

    /** Names one run of the server's process. Empty if the server hides it. */
    String runId() {
      return info.runId();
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

  /** A key's first connection waits for a server that is loading. Later ones fail at once. */
  Future<Connection> connect(String key) {
    Promise<Connection> connected = Promise.promise();
    connect(key, connected);
    return connected.future();
  }

  private void connect(String key, Promise<Connection> connected) {
    trySeeds(key, firstSeed, new ArrayList<>(), false)
        .compose(
            connection ->
                reachedKeys.add(key) && reachedKeys.size() == 1
                    ? describePersistence(connection)
                    : succeededFuture(connection))
        .onComplete(
            connected::complete,
            failure -> {
              if (!(failure instanceof Loading) || reachedKeys.contains(key)) {
                connected.fail(failure);
                return;
              }
              if (!saidLoading) {
                saidLoading = true;
                log.info("Redis is loading its data; waiting until it has");
              }
              vertx.setTimer(LOADING_POLL_MILLIS, id -> connect(key, connected));
            });
  }

  /**
   * Tries each seed in turn, beginning with the last that was right. One that is cut off from the
   * others still answers, but may name a master that is gone.
   */
  private Future<Connection> trySeeds(
      String key, int index, List<String> failures, boolean anyLoading) {
    List<URI> seeds = settings.redisUrls();
    URI seed = seeds.get(index);
    return locator
        .locate(key, seed)
        .compose(this::connectionTo)
        .compose(RedisLink::examine)
        .onSuccess(connection -> firstSeed = index)
        .recover(
            failure -> {
              failures.add(address(seed) + ": " + failure.getMessage());
              boolean loading =
                  anyLoading || failure instanceof Loading || errorCode(failure).equals("LOADING");
              if (failures.size() < seeds.size()) {
                return trySeeds(key, (index + 1) % seeds.size(), failures, loading);
              }
              String message = "cannot use Redis at " + String.join("; nor at ", failures);
              return failedFuture(
                  loading ? new Loading(message) : new IllegalStateException(message, failure));
            });
  }

  /** For good: a journal that finds its connection closed gets no other. */
  public Future<?> close() {
    closed = true;
    byUrl.values().forEach(connection -> connection.onSuccess(Connection::close));
    return succeededFuture();
  }

  private Future<Connection> connectionTo(String url) {
    if (closed) {
      return failedFuture("the node is stopping");
    }
    Future<Connection> known = byUrl.get(url);
    if (known == null || known.failed() || (known.succeeded() && known.result().isClosed())) {
      RedisOptions options =
          new RedisOptions()
              .setConnectionString(url)
              .setPreferredProtocolVersion(ProtocolVersion.RESP2)
              .setMaxWaitingHandlers(1 << 14);
      options.getNetClientOptions().setHostnameVerificationAlgorithm("HTTPS");
      Redis client = Redis.createClient(vertx, options);
      known =
          client
              .connect()
              .timeout(TIMEOUT)
              .map(opened -> new Connection(client, opened))
              .onFailure(failure -> client.close());
      byUrl.put(url, known);
    }
    return known;
  }

  /** Reads INFO, since managed services often block CONFIG. */
  private static Future<Connection> examine(Connection connection) {
    return connection
        .send(Request.cmd(Command.INFO))
        .map(
            reply -> {
              ServerInfo info = ServerInfo.parse(reply.toString());
              connection.info = info;
              if (info.isReplica()) {
                connection.close();
              }
              Optional<String> objection = info.objection();
              if (objection.isPresent()) {
                throw new IllegalStateException(objection.get());
              } else if (info.isLoading()) {
                throw new Loading("it is loading its data");
              }
              return connection;
            });
  }

  /** Only CONFIG tells whether snapshots are on. */
  private static Future<Connection> describePersistence(Connection connection) {
    if (!connection.info.lacksAppendOnlyFile()) {
      return succeededFuture(connection);
    }
    String effect =
        "cooldowns, the day's viewers and idempotency keys end when it restarts. To keep them, set appendonly yes";
    return connection
        .send(Request.cmd(Command.CONFIG, "GET", "save"))
        .map(setting -> setting.get(1).toString().isEmpty())
        .andThen(
            noSnapshots -> {
              if (noSnapshots.failed()) {
                log.info("Redis keeps no append-only file. Unless it takes snapshots, {}", effect);
              } else if (noSnapshots.result()) {
                log.warn("Redis persists nothing, so {}", effect);
              }
            })
        .transform(said -> succeededFuture(connection));
  }

  private static String address(URI url) {
    return url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
  }
}
