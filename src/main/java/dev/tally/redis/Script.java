package dev.tally.redis;

import static io.vertx.core.Future.failedFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.function.Consumer;

/** A Lua script, sent by its hash and in full only when the server lacks it. */
record Script(String text, String sha) {
  @SuppressWarnings("deprecation") // Redis names scripts by SHA-1.
  static Script of(String text) {
    return new Script(text, Hashing.sha1().hashString(text, UTF_8).toString());
  }

  Future<Response> run(
      RedisLink.Connection connection, List<String> keys, Consumer<Request> arguments) {
    return connection
        .send(request(Command.EVALSHA, sha, keys, arguments))
        .recover(
            failure ->
                RedisLink.errorCode(failure).equals("NOSCRIPT")
                    ? connection.send(request(Command.EVAL, text, keys, arguments))
                    : failedFuture(failure));
  }

  private static Request request(
      Command command, String script, List<String> keys, Consumer<Request> arguments) {
    Request request = Request.cmd(command).arg(script).arg(keys.size());
    keys.forEach(request::arg);
    arguments.accept(request);
    return request;
  }
}
