package dev.tally.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Redis server, which keeps nothing on disk unless its options say so. */
public final class RedisProcess extends Child {
  private final String program;
  private final List<String> options;

  /** A server that is not yet started. Later options override the defaults. */
  public RedisProcess(String program, List<String> options) {
    super(Path.of(Programs.require(program)).getFileName().toString());
    this.program = program;
    this.options = List.copyOf(options);
  }

  /** Starts {@code redis-server} with options such as {@code "--appendonly", "yes"}. */
  public static RedisProcess started(String... options) {
    var redis = new RedisProcess("redis-server", List.of(options));
    redis.start();
    return redis;
  }

  public String url() {
    return "redis://" + address();
  }

  /** Sends one command through {@code redis-cli}, and gives the reply as text. */
  public String call(String... words) {
    var command = new ArrayList<>(List.of(Programs.require("redis-cli"), "-p", "" + port()));
    command.addAll(List.of(words));
    return Programs.run(command);
  }

  @Override
  protected List<String> command() {
    var command =
        new ArrayList<>(
            List.of(program, "--bind", "127.0.0.1", "--port", "" + port(), "--save", ""));
    command.addAll(options);
    return command;
  }
}
