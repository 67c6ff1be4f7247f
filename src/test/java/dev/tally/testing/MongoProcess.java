package dev.tally.testing;

import java.util.ArrayList;
import java.util.List;

/** A {@code mongod} that keeps its data in the scratch folder, or a {@code mongos}. */
public final class MongoProcess extends Child {
  private final List<String> command = new ArrayList<>();

  private MongoProcess(String program, String... options) {
    super(Programs.require(program));
    command.addAll(List.of(program, "--bind_ip", "127.0.0.1"));
    command.addAll(List.of("--port", "" + port(), "--nounixsocket", "--quiet"));
    command.addAll(List.of("--setParameter", "diagnosticDataCollectionEnabled=false"));
    command.addAll(List.of(options));
  }

  /** Starts {@code mongod} with options such as {@code "--replSet", "rs"}. */
  public static MongoProcess started(String... options) {
    var mongod = mongod(options);
    mongod.start();
    return mongod;
  }

  /** A server that is not yet started. */
  public static MongoProcess mongod(String... options) {
    var mongod = new MongoProcess("mongod", options);
    mongod.command.addAll(List.of("--dbpath", "."));
    if (!mongod.command.contains("--wiredTigerCacheSizeGB")) {
      mongod.command.addAll(List.of("--wiredTigerCacheSizeGB", "0.5"));
    }
    return mongod;
  }

  /** A router that is not yet started. */
  public static MongoProcess mongos(String... options) {
    return new MongoProcess("mongos", options);
  }

  /** Lowers the number of files that it may hold open, from its next start. */
  MongoProcess withOpenFiles(int limit) {
    command.addAll(0, List.of("sh", "-c", "ulimit -n " + limit + " && exec \"$@\"", "sh"));
    return this;
  }

  public String url(String database) {
    return "mongodb://" + address() + "/" + database;
  }

  @Override
  protected List<String> command() {
    return command;
  }
}
