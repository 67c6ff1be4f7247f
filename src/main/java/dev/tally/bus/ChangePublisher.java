package dev.tally.bus;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.tally.api.Answer;
import dev.tally.api.Answers;
import dev.tally.async.Sequence;
import dev.tally.command.CounterClient;
import dev.tally.command.ReadCommand;
import dev.tally.model.Space;
import dev.tally.query.Changes;
import io.vertx.core.Future;
import io.vertx.core.eventbus.MessageProducer;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Publishes what each flush has changed, on this node, by following the changes from the present.
 */
final class ChangePublisher {
  private static final int ITEMS_PER_MESSAGE = 1000;

  /**
   * @param told the last window that is published in full
   */
  private record Position(Changes.Cursor cursor, long told) {
    static Position after(long window) {
      return new Position(Changes.Cursor.after(window), window);
    }
  }

  private final CounterClient client;
  private final MessageProducer<JsonObject> publisher;
  private final Map<Space.Id, Position> positions = new HashMap<>();
  private boolean begun;

  ChangePublisher(CounterClient client, MessageProducer<JsonObject> publisher) {
    this.client = client;
    this.publisher = publisher;
  }

  /** After a failure a space's position stays, and the next call goes on from there. */
  Future<Void> publishNews() {
    return client
        .send(new ReadCommand.FlushedWindows())
        .onSuccess(this::track)
        .compose(
            flushed ->
                Sequence.each(
                    flushed.entrySet(),
                    space ->
                        Sequence.repeat(() -> publish(space.getKey(), space.getValue()))
                            .otherwiseEmpty()));
  }

  /** A space that is made later may have been flushed before it is seen here. */
  private void track(Map<Space, Long> flushed) {
    positions
        .keySet()
        .retainAll(flushed.keySet().stream().map(Space::id).collect(Collectors.toSet()));
    flushed.forEach(
        (space, window) -> positions.putIfAbsent(space.id(), Position.after(begun ? 0 : window)));
    begun = true;
  }

  /** Gives whether there may be more. */
  private Future<Boolean> publish(Space space, long flushed) {
    Position from = requireNonNull(positions.get(space.id()));
    if (from.told() >= flushed) {
      return succeededFuture(false);
    }
    return client
        .send(new ReadCommand.Changed(space, from.cursor(), ITEMS_PER_MESSAGE))
        .compose(
            page -> {
              List<Answer.Content> items =
                  page.contents().stream()
                      .map(each -> Answers.content(space, each, false))
                      .toList();
              boolean more = items.size() == ITEMS_PER_MESSAGE;
              positions.put(
                  space.id(), new Position(page.next(), more ? from.told() : page.upTo()));
              Future<Void> sent =
                  items.isEmpty()
                      ? succeededFuture()
                      : publisher.write(MessageBodies.body(new Changed(space.name(), items)));
              // If nobody listens, the rest of a large flush is not worth reading.
              return sent.map(more)
                  .onFailure(unheard -> positions.put(space.id(), Position.after(page.upTo())));
            });
  }
}
