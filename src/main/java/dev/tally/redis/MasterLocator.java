package dev.tally.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import dev.tally.config.Backend;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.net.URI;
import java.util.function.Function;

/** Asks one seed for the URL of the master that holds a key. */
final class MasterLocator {
  private final Backend.Servers settings;
  private final Function<String, Future<RedisLink.Connection>> connections;

  /**
   * @param connections gives the connection to a URL
   */
  MasterLocator(
      Backend.Servers settings, Function<String, Future<RedisLink.Connection>> connections) {
    this.settings = settings;
    this.connections = connections;
  }

  Future<String> locate(String key, URI seed) {
    String own = url(seed, login(seed), seed.getHost(), seed.getPort());
    return switch (settings.redisMode()) {
      case SINGLE -> succeededFuture(own + seed.getRawPath());
      case SENTINEL -> askSentinel(seed);
      case CLUSTER -> connections.apply(own).compose(node -> askCluster(node, seed, key));
    };
  }

  private Future<String> askSentinel(URI seed) {
    String login = settings.sentinelLogin().orElse(login(seed));
    Request question =
        Request.cmd(Command.SENTINEL, "GET-MASTER-ADDR-BY-NAME", settings.redisMaster());
    return connections
        .apply(url(seed, login, seed.getHost(), seed.getPort()))
        .compose(sentinel -> sentinel.send(question))
        .compose(
            master ->
                master == null
                    ? failedFuture("Sentinel knows no master named " + settings.redisMaster())
                    : succeededFuture(
                        url(seed, login(seed), master.get(0).toString(), master.get(1).toInteger())
                            + seed.getRawPath()));
  }

  private static Future<String> askCluster(RedisLink.Connection node, URI seed, String key) {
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
                  return succeededFuture(
                      url(seed, login(seed), name, range.get(2).get(1).toInteger()));
                }
              }
              return failedFuture("no master serves slot " + slot.result());
            });
  }

  private static String login(URI seed) {
    return requireNonNullElse(seed.getRawUserInfo(), "");
  }

  /** The seed's scheme on another address. The client would read a plus as a space. */
  private static String url(URI seed, String login, String host, int port) {
    String user = login.isEmpty() ? "" : login.replace("+", "%2B") + "@";
    String bracketed = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    return seed.getScheme() + "://" + user + bracketed + ":" + (port < 0 ? 6379 : port);
  }
}
