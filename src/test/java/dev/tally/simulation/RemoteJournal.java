package dev.tally.simulation;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Iterables;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.journal.Outline;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** One node's connection to the journal. It tells the history which writes land. */
final class RemoteJournal implements Journal {
  private static final int CLOSED = -1;

  private final World world;
  private final Host host;
  private final Servers servers;
  private final boolean shared;
  private int life = CLOSED;
  private long openName;

  /** The writes that its node has seen land, by their batch's number. */
  private final NavigableMap<Long, List<Request>> known = new TreeMap<>();

  private long highestNumber;

  RemoteJournal(World world, Host host, Servers servers, boolean shared) {
    this.world = world;
    this.host = host;
    this.servers = servers;
    this.shared = shared;
  }

  @Override
  public Future<Opened> open(long name, long id, byte[] first) {
    life = servers.journalLife;
    openName = name;
    return send(
        () ->
            servers
                .journal(name)
                .open(name, id, first)
                .map(opened -> new Opened(opened.epoch(), servers.life())));
  }

  @Override
  public Future<Reply> read(Cursor cursor) {
    long name = openName;
    return call(() -> servers.journal(name).read(cursor));
  }

  @Override
  public Future<Reply> append(Cursor cursor, Draft draft) {
    long deadline = world.now() + draft.millisLeft();
    long name = openName;
    if (!servers.judged) {
      return call(() -> servers.journal(name).append(cursor, draft));
    }
    Outline outline = Outline.of(draft.body());
    Entry entry = Entry.decode(draft.body());
    Entry.Batch batch = entry instanceof Entry.Batch some ? some : null;
    boolean again = batch != null && batch.number() <= highestNumber;
    highestNumber = Math.max(highestNumber, batch == null ? 0 : batch.number());
    List<Request> writes = again ? List.of() : writesOf(outline.items());
    return call(() -> {
          if (!draft.urgent() && world.now() < servers.journalFullUntil) {
            return failedFuture(Problem.unavailable("the journal is out of memory"));
          }
          Future<Reply> reply =
              servers.journal.append(cursor, withMillisLeft(draft, deadline - world.now()));
          if (servers.judged && reply.result() instanceof Page page && page.report() != null) {
            world.log(() -> host + " appends " + (char) draft.body()[1] + " " + writes);
            writes.forEach(write -> servers.history.land(write, host, batch, servers.life()));
            if (again) {
              servers.history.landAgain(
                  Iterables.concat(known.headMap(batch.number(), true).values()),
                  batch,
                  servers.life());
            } else if (outline.isSeal()) {
              servers.history.seal(host);
            } else if (entry instanceof Entry.Flushed flushed) {
              servers.history.announce(flushed.flush().upTo());
            }
            servers.appended();
          }
          return reply;
        })
        .onSuccess(
            reply -> {
              if (!writes.isEmpty() && reply instanceof Page page && page.report() != null) {
                known.put(batch.number(), writes);
              }
            });
  }

  private static Draft withMillisLeft(Draft draft, long left) {
    return new Draft(
        draft.id(),
        draft.body(),
        draft.marks(),
        draft.fence(),
        draft.trimTo(),
        left,
        draft.urgent());
  }

  private List<Request> writesOf(List<Object> items) {
    List<Request> writes = new ArrayList<>();
    List<Object> matched = new ArrayList<>();
    while (matched.size() < items.size()) {
      Object first = items.get(matched.size());
      Request write =
          host.writes(servers.space).stream()
              .filter(w -> w.beginsWith(first))
              .findAny()
              .orElse(null);
      if (write == null) {
        break;
      }
      writes.add(write);
      matched.addAll(write.items);
    }
    world.check(matched.equals(items), () -> items + " is not made of whole, unanswered writes");
    return writes;
  }

  private Future<Reply> call(Supplier<Future<Reply>> request) {
    return life != servers.journalLife ? succeededFuture(Break.DISCONNECTED) : send(request);
  }

  private <T> Future<T> send(Supplier<Future<T>> request) {
    int sentIn = life;
    return servers
        .toJournal
        .call(host, () -> sentIn == servers.journalLife ? request.get() : failedFuture("reset"))
        .andThen(
            reply -> {
              if (reply.failed() && !(reply.cause() instanceof Problem)) {
                life = CLOSED;
              }
            });
  }

  @Override
  public Future<Void> expire(long name, long now) {
    return servers.toJournal.call(host, () -> servers.journal.expire(name, now));
  }

  @Override
  public Future<Boolean> wipe(Cursor last) {
    throw new UnsupportedOperationException("only a restore wipes a journal");
  }

  @Override
  public Future<Void> drop(long name) {
    throw new UnsupportedOperationException("only a space's deletion drops a journal");
  }

  @Override
  public boolean isShared() {
    return shared;
  }
}
