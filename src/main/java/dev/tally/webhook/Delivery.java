package dev.tally.webhook;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.tally.async.Sequence;
import dev.tally.async.VertxInternals;
import dev.tally.command.CounterClient;
import dev.tally.command.NoteCommand;
import dev.tally.command.ReadCommand;
import dev.tally.model.Space;
import dev.tally.query.NewLikes;
import dev.tally.store.Row;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in one webhook. Every step reads the note and the feed afresh and then swaps the
 * note once at most, so it may be cut short anywhere, and never sends a like erased before it.
 */
final class Delivery {
  private static final int LIKES_PER_MESSAGE = 100;

  /** An idle node hears of no flush, and the node that made it may have died. */
  private static final long LOOK_MILLIS = 15_000;

  private static final long STORE_RETRY_MILLIS = 1000;
  private static final long FIRST_FLUSH_SECONDS = 5;

  private final CounterClient client;
  private final InstantSource clock;
  private final long node;
  private final Space space;
  private final Receiver receiver;
  private final DeliveryReport report;
  private final String key;

  private long version;
  private @Nullable DeliveryState known;
  private Future<?> round = succeededFuture();
  private long lookedAt;
  private long lookedUpTo = Long.MIN_VALUE;
  private boolean stopping;

  Delivery(
      CounterClient client,
      InstantSource clock,
      long node,
      Space space,
      Receiver receiver,
      DeliveryReport report) {
    this.client = client;
    this.clock = clock;
    this.node = node;
    this.space = space;
    this.receiver = receiver;
    this.report = report;
    key =
        "webhook/%s/%s/%s"
            .formatted(
                space.storedName(),
                receiver.settings().added(),
                Hashing.sha256().hashString(receiver.settings().endpoint().identity(), UTF_8));
  }

  Space space() {
    return space;
  }

  boolean isWanted() {
    return !stopping;
  }

  /** Makes sure that the store has the note. A new one begins after the likes there are. */
  Future<?> register() {
    return known != null
        ? succeededFuture()
        : read().compose(found -> found ? succeededFuture() : create());
  }

  /** An export may hold the flush back; the likes that wait for it are then sent too. */
  private Future<?> create() {
    return VertxInternals.timeout(
            client.send(new NoteCommand.FlushSpace(space)), FIRST_FLUSH_SECONDS)
        .transform(flushed -> client.send(new NoteCommand.StoredHead(space)))
        .compose(head -> swap(DeliveryState.at(Bookmark.atEnd(head, clock.millis()))))
        .compose(wonOrLost -> read());
  }

  /** Begins a round if there may be something to send, and gives whether it did. */
  boolean startIfDue(long flushedUpTo) {
    long now = clock.millis();
    if (known == null) {
      // The store was away when it was added.
      round = round.isComplete() ? register().onFailure(report::failed) : round;
      return false;
    }
    DeliveryState state = state();
    // Another node's lease may end early, which a pause never does.
    boolean due =
        state.keepsOut(node, now)
            ? state.holder() != DeliveryState.NOBODY
            : state.until() != 0 || flushedUpTo != lookedUpTo;
    long wait = round.failed() ? STORE_RETRY_MILLIS : due ? 0 : LOOK_MILLIS;
    if (stopping || !round.isComplete() || Math.abs(now - lookedAt) < wait) {
      return false;
    }
    lookedAt = now;
    lookedUpTo = flushedUpTo;
    round = Sequence.repeat(this::step).onFailure(report::failed);
    return true;
  }

  /** Completes once the attempt under way is over and the lease is given up. */
  Future<?> stop() {
    stopping = true;
    report.close();
    return round.transform(over -> known == null ? succeededFuture() : release());
  }

  /** Gives whether to take another. */
  private Future<Boolean> step() {
    return read()
        .compose(
            found -> {
              if (stopping || state().keepsOut(node, clock.millis())) {
                return succeededFuture(false);
              }
              // If the database was dropped, the note comes back as this node last knew it.
              return found ? readFeed() : swap(state());
            });
  }

  private Future<Boolean> readFeed() {
    Bookmark bookmark = state().bookmark();
    return client
        .send(new ReadCommand.Feed(space, bookmark.cursor(), LIKES_PER_MESSAGE))
        .compose(
            page ->
                client
                    .send(new NoteCommand.StoredHead(space))
                    .compose(
                        head ->
                            page.restarted() || !bookmark.belongsTo(head)
                                ? swap(state().movedTo(bookmark.startAgain(head)))
                                : handle(page)));
  }

  private Future<Boolean> handle(NewLikes.Page page) {
    DeliveryState state = state();
    List<Row.Liked> likes = state.bookmark().unsent(page);
    if (page.likes().isEmpty()) {
      return release().map(false);
    } else if (likes.isEmpty()) {
      return swap(state.movedTo(state.bookmark().after(page)));
    } else if (!state.coversAttempt(node, clock.millis())) {
      return swap(state.leased(node, clock.millis()));
    }
    return receiver
        .send(likes, clock.millis())
        .transform(
            sent -> {
              if (sent.failed()) {
                DeliveryState paused = state.failed(clock.millis());
                report.failed(sent.cause());
                return swap(paused);
              }
              report.delivered(likes.size());
              DeliveryState next = DeliveryState.at(state.bookmark().after(page));
              boolean more = page.likes().size() == LIKES_PER_MESSAGE;
              return swap(more ? next.leased(node, clock.millis()) : next);
            });
  }

  /** Ends this node's lease, and any lease or pause that is over. */
  private Future<?> release() {
    DeliveryState state = state();
    return state.until() == 0 || state.keepsOut(node, clock.millis())
        ? succeededFuture()
        : swap(state.movedTo(state.bookmark()));
  }

  private DeliveryState state() {
    return requireNonNull(known);
  }

  /** Gives whether the store has the note. */
  private Future<Boolean> read() {
    return client
        .send(new NoteCommand.Read(key))
        .map(
            notes -> {
              version = 0;
              notes.forEach(note -> learn(note.version(), DeliveryState.decode(note.body())));
              return !notes.isEmpty();
            });
  }

  /** Gives true: whether this node won or another, the next step begins from what is stored. */
  private Future<Boolean> swap(DeliveryState next) {
    Store.Note note = new Store.Note(key, version + 1, next.encode());
    return client
        .send(new NoteCommand.Swap(note))
        .onSuccess(
            won -> {
              if (won) {
                learn(note.version(), next);
              }
            })
        .map(true);
  }

  private void learn(long storedVersion, DeliveryState state) {
    version = storedVersion;
    known = state;
    report.stored(state);
  }
}
