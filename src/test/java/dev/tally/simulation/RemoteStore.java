package dev.tally.simulation;

import com.google.common.collect.Lists;
import com.google.common.reflect.Reflection;
import dev.tally.store.Head;
import dev.tally.store.Indexes;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One node's connection to the store. It tells the history how the head moves. */
final class RemoteStore implements InvocationHandler {
  interface Client extends Store, Indexes {}

  private final World world;
  private final Host host;
  private final Servers servers;

  /** When this node last began a job, which dates what the job withdraws. */
  private long jobTime;

  private RemoteStore(World world, Host host, Servers servers) {
    this.world = world;
    this.host = host;
    this.servers = servers;
  }

  /** A call goes to the servers of the space that it names, or else to the first. */
  static Client connect(World world, Host host, List<Servers> spaces) {
    List<RemoteStore> stores =
        spaces.stream().map(each -> new RemoteStore(world, host, each)).toList();
    return Reflection.newProxy(
        Client.class,
        (client, method, arguments) ->
            stores.stream()
                .filter(
                    store -> arguments != null && arguments[0].equals(store.servers.space.name()))
                .findAny()
                .orElse(stores.get(0))
                .invoke(client, method, arguments));
  }

  @Override
  @SuppressWarnings("unchecked") // As the interfaces declare them.
  public Object invoke(Object client, Method method, Object[] arguments) {
    jobTime = method.getName().equals("anyLikes") ? host.time() : jobTime;
    return switch (method.getName()) {
      case "swap" -> swap((String) arguments[0], (Head) arguments[1]);
      case "apply" ->
          apply((String) arguments[0], Lists.newArrayList((Iterable<Store.Put>) arguments[1]));
      default ->
          call(
              () -> {
                try {
                  return (Future<Object>) method.invoke(servers.store, arguments);
                } catch (ReflectiveOperationException e) {
                  throw new LinkageError(method.getName(), e);
                }
              });
    };
  }

  private <T> Future<T> call(Supplier<Future<T>> request) {
    return servers.toStore.call(host, request);
  }

  private Future<Boolean> swap(String space, Head next) {
    History.Seal seal = servers.history.lastSealOf(host);
    long time = jobTime;
    return call(
        () -> {
          Future<Boolean> swapped = servers.store.swap(space, next);
          if (swapped.result() && servers.judged) {
            world.log(() -> host + " stores " + next);
            servers.history.moveHead(next, seal, time);
          }
          return swapped;
        });
  }

  /** In two parts, since a bulk is not atomic. */
  private Future<Void> apply(String space, List<Store.Put> puts) {
    if (servers.judged) {
      servers.history.checkWrittenBehind(puts);
    }
    return Future.join(
            puts.stream()
                .collect(Collectors.partitioningBy(put -> world.oneIn(2)))
                .values()
                .stream()
                .map(part -> call(() -> servers.store.apply(space, part)))
                .toList())
        .mapEmpty();
  }
}
