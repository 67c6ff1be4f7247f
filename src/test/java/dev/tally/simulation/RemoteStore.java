package dev.tally.simulation;

import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.Lists;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One node's connection to the store. It tells the history how the head moves. */
final class RemoteStore implements Store, Indexes {
  private final World world;
  private final Host host;
  private final Servers servers;

  /** When this node last began a job, which dates what the job withdraws. */
  private long jobTime;

  RemoteStore(World world, Host host, Servers servers) {
    this.world = world;
    this.host = host;
    this.servers = servers;
  }

  private <T> Future<T> call(Supplier<Future<T>> request) {
    return servers.toStore.call(host, request);
  }

  @Override
  public Future<Head> head(String space, Head initial) {
    return call(() -> servers.store.head(space, initial));
  }

  @Override
  public Future<Boolean> swap(String space, Head next) {
    History.Seal seal = servers.history.lastSealOf(host);
    long time = jobTime;
    return call(
        () -> {
          Future<Boolean> swapped = servers.store.swap(space, next);
          if (swapped.result()) {
            world.log(() -> host + " stores " + next);
            servers.history.moveHead(next, seal, time);
          }
          return swapped;
        });
  }

  /** In two parts, since a bulk is not atomic. */
  @Override
  public Future<Void> apply(String space, Iterable<Put> all) {
    List<Put> puts = Lists.newArrayList(all);
    servers.history.checkWrittenBehind(puts);
    return Future.join(
            puts.stream().collect(partitioningBy(put -> world.oneIn(2))).values().stream()
                .map(part -> call(() -> servers.store.apply(space, part)))
                .toList())
        .mapEmpty();
  }

  @Override
  public Future<List<Row.Liked>> anyLikes(String space, Side side, String subject, int limit) {
    jobTime = host.time();
    return call(() -> servers.store.anyLikes(space, side, subject, limit));
  }

  @Override
  public Future<List<String>> spaces() {
    return call(() -> servers.store.spaces());
  }

  @Override
  public Future<Void> putChunk(String space, Chunk chunk, byte[] bytes) {
    return call(() -> servers.store.putChunk(space, chunk, bytes));
  }

  @Override
  public Future<Optional<byte[]>> getChunk(String space, Chunk chunk) {
    return call(() -> servers.store.getChunk(space, chunk));
  }

  @Override
  public Future<Void> dropChunks(String space, long upTo) {
    return call(() -> servers.store.dropChunks(space, upTo));
  }

  @Override
  public Future<List<Row>> get(String space, Collection<? extends RowKey> keys) {
    return call(() -> servers.store.get(space, keys));
  }

  @Override
  public Future<List<Rank>> top(String space, String measure, int day, int limit) {
    return call(() -> servers.store.top(space, measure, day, limit));
  }

  @Override
  public Future<List<Rank>> sum(
      String space, String measure, int from, int to, Selection selection, int limit) {
    return call(() -> servers.store.sum(space, measure, from, to, selection, limit));
  }

  @Override
  public Future<List<String>> tagged(String space, String tag, String after, int limit) {
    return call(() -> servers.store.tagged(space, tag, after, limit));
  }

  @Override
  public Future<List<Row.Count>> changed(
      String space, long afterWindow, String afterId, long upTo, int limit) {
    return call(() -> servers.store.changed(space, afterWindow, afterId, upTo, limit));
  }

  @Override
  public Future<List<Row.Count>> days(String space, RowKey.Count from, RowKey.Count to, int limit) {
    return call(() -> servers.store.days(space, from, to, limit));
  }

  @Override
  public Future<List<Row.Liked>> likes(
      String space, Side side, String subject, String kind, Place below, int limit) {
    return call(() -> servers.store.likes(space, side, subject, kind, below, limit));
  }

  @Override
  public Future<List<Likers>> likers(String space, String first, String last) {
    return call(() -> servers.store.likers(space, first, last));
  }

  @Override
  public Future<List<Row>> all(String space, Table table, RowKey after, int limit) {
    return call(() -> servers.store.all(space, table, after, limit));
  }
}
