package dev.tally.bus;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.api.Answer;
import dev.tally.api.Answers;
import dev.tally.async.Sequence;
import dev.tally.counter.CounterClient;
import dev.tally.counter.SpaceCounter;
import dev.tally.model.Ids;
import dev.tally.model.Space;
import dev.tally.query.Changes;
import io.vertx.core.Future;
import io.vertx.core.eventbus.MessageProducer;
import io.vertx.core.json.JsonObject;
import java.util.List;

/** Publishes one space's changes on this node, by following them from the present. */
final class ChangePublisher {
  private static final int ITEMS_PER_MESSAGE = 1000;

  private final SpaceCounter counter;
  private final CounterClient client;
  private final MessageProducer<JsonObject> publisher;
  private Changes.Cursor cursor;

  /** The last window that is published in full. */
  private volatile long told;

  /** Call it in a task. */
  ChangePublisher(
      SpaceCounter counter, CounterClient client, MessageProducer<JsonObject> publisher) {
    this.counter = counter;
    this.client = client;
    this.publisher = publisher;
    told = counter.flushedUpTo();
    cursor = after(told);
  }

  private static Changes.Cursor after(long window) {
    return new Changes.Cursor(window + 1, Ids.SPACE);
  }

  /** Call it in a task. It reads no store. */
  boolean hasNews() {
    return counter.flushedUpTo() > told;
  }

  /** After a failure the cursor stays, and the next call goes on from there. */
  Future<Void> publish() {
    return Sequence.repeat(() -> client.send(counters -> read()).compose(this::publish));
  }

  private record News(Changes.Page page, long upTo) {}

  private Future<News> read() {
    // A node that replays its journal briefly knows of fewer flushes than before.
    long before = counter.flushedUpTo();
    return Changes.after(counter, cursor, ITEMS_PER_MESSAGE)
        .map(page -> new News(page, Math.min(before, counter.flushedUpTo())));
  }

  /** Gives whether there may be more. */
  private Future<Boolean> publish(News news) {
    Space space = counter.space();
    cursor = news.page().next();
    List<Answer.Content> items =
        news.page().contents().stream().map(each -> Answers.content(space, each, false)).toList();
    if (items.size() < ITEMS_PER_MESSAGE) {
      told = Math.max(told, news.upTo());
    }
    if (items.isEmpty()) {
      return succeededFuture(false);
    }
    return publisher
        .write(MessageBodies.body(new Changed(space.name(), items)))
        .transform(
            written -> {
              if (written.failed() && news.upTo() >= cursor.window()) {
                // Nobody listens, so the rest of a large flush is not worth reading.
                told = news.upTo();
                cursor = after(news.upTo());
              }
              return succeededFuture(written.succeeded() && items.size() == ITEMS_PER_MESSAGE);
            });
  }
}
