package dev.tally.browser;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.tally.api.Answers;
import dev.tally.api.Input;
import dev.tally.async.Sequence;
import dev.tally.browser.Subscriber.Frame;
import dev.tally.command.CounterClient;
import dev.tally.command.ReadCommand;
import dev.tally.config.SpaceDirectory;
import dev.tally.http.Routes;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * The live counts of one HTTP verticle. While anyone listens, it reads the watched ids in rounds
 * and offers the result to each subscriber. A read sees the writes of all nodes, and so do merges
 * and baselines; the cost follows the ids watched, not the events counted.
 */
final class LiveCounts {
  /** In all streams of a node together. */
  static final int MAX_WATCHED_IDS = 50_000;

  private static final long ROUND_MILLIS = 250;
  private static final int IDS_PER_READ = 1000;

  /** Other requests get a turn of the event loop after this many writes. */
  private static final int SUBSCRIBERS_PER_TURN = 1000;

  private final Vertx vertx;
  private final CounterClient client;
  private final SpaceDirectory spaces;
  private final InstantSource clock;
  private final Semaphore room;
  private final Set<Subscriber> subscribers = new LinkedHashSet<>();
  private boolean polling;

  /**
   * @param room the node's permits, one for each id of each stream
   */
  LiveCounts(
      Vertx vertx,
      CounterClient client,
      SpaceDirectory spaces,
      InstantSource clock,
      Semaphore room) {
    this.spaces = spaces;
    this.vertx = vertx;
    this.client = client;
    this.clock = clock;
    this.room = room;
  }

  static List<String> ids(Input input) {
    return input.ids().stream().distinct().toList();
  }

  /** Fails, with nothing written, if the first read does. */
  Future<?> subscribe(RoutingContext routed, Space space, List<String> ids, Audience audience) {
    if (Routes.isHead(routed)) {
      return Subscriber.withHeaders(routed.response()).end();
    } else if (!room.tryAcquire(ids.size())) {
      throw Problem.unavailable(
          "the live streams of this node may watch at most " + MAX_WATCHED_IDS + " ids together");
    }
    Subscriber subscriber = new Subscriber(routed.request(), space, ids, audience);
    routed.addEndHandler(
        ended -> {
          subscribers.remove(subscriber);
          room.release(ids.size());
        });
    return read(space, ids)
        .onSuccess(
            frames -> {
              if (!routed.response().closed()) {
                subscriber.open();
                subscriber.offer(frames, clock.millis());
                subscribers.add(subscriber);
                if (!polling) {
                  pollAfter(ROUND_MILLIS);
                }
              }
            });
  }

  private void pollAfter(long millis) {
    polling = !subscribers.isEmpty();
    if (polling) {
      vertx.setTimer(millis, timer -> poll());
    }
  }

  private void poll() {
    long began = System.nanoTime();
    Map<Space, List<Subscriber>> bySpace =
        subscribers.stream().collect(Collectors.groupingBy(Subscriber::space));
    Future.join(
            bySpace.entrySet().stream()
                .map(space -> round(space.getKey(), space.getValue()))
                .toList())
        .onComplete(
            done -> {
              long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
              // A round that overruns is still followed by a rest, in proportion.
              pollAfter(Math.max(ROUND_MILLIS - took, Math.min(took / 4, 1000)));
            });
  }

  /** Each turn reads anew, so the last subscriber's counts are as fresh as the first's. */
  private Future<?> round(Space space, List<Subscriber> listeners) {

    if (!spaces.serves(space)) {
      // They reconnect, and get the new rules or a refusal.
      listeners.forEach(Subscriber::end);
      return succeededFuture();
    }
    return Sequence.each(
        Lists.partition(listeners, SUBSCRIBERS_PER_TURN), some -> turn(space, some));
  }

  /** While the counts cannot be read, streams stay open and get only their heartbeats. */
  private Future<?> turn(Space space, List<Subscriber> listeners) {
    Set<String> ids = new HashSet<>();
    listeners.forEach(subscriber -> ids.addAll(subscriber.ids()));
    return read(space, ids)
        .otherwise(Map.of())
        .onSuccess(
            frames -> {
              long now = clock.millis();
              listeners.forEach(subscriber -> subscriber.offer(frames, now));
            });
  }

  private Future<Map<String, Frame>> read(Space space, Collection<String> ids) {
    Map<String, Frame> frames = new HashMap<>();
    // The totals come as the content with the space's own, empty id.
    return Sequence.each(
            Iterables.partition(ids, IDS_PER_READ),
            some ->
                client
                    .send(
                        new ReadCommand.LiveCounts(
                            space, some.stream().map(Subject::stored).toList(), null))
                    .onSuccess(
                        reading ->
                            reading.contents().stream()
                                .map(content -> Answers.content(space, content, reading.stale()))
                                .forEach(item -> frames.put(item.id(), new Frame(item)))))
        .map(frames);
  }
}
