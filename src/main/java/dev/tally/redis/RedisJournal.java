package dev.tally.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.tally.async.Sequence;
import dev.tally.format1.Format1;
import dev.tally.journal.Journal;
import dev.tally.journal.Marks;
import dev.tally.model.Problem;
import dev.tally.text.Bundled;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A journal in Redis: a list of entries, a hash of its state, and a hash per table of marks. */
public final class RedisJournal implements Journal {
  private static final String SOURCE = Bundled.text(RedisJournal.class, "journal.lua");
  private static final Script APPEND = Script.of("#!lua\n" + SOURCE);

  /** For reads and flushes, which a full Redis must still take. */
  private static final Script URGENT = Script.of("#!lua flags=allow-oom\n" + SOURCE);

  private static final Script OPEN = Script.of(Bundled.text(RedisJournal.class, "open.lua"));
  private static final Script DROP = Script.of(Bundled.text(RedisJournal.class, "drop.lua"));
  private static final Script WIPE = Script.of(Bundled.text(RedisJournal.class, "wipe.lua"));

  private static final int APPENDED = 1, TRIMMED = 2, LOST = 3;
  private static final int FIRST_ENTRY = 5;
  private static final int TABLES_PER_DROP = 500;

  /** Errors by which a server says that the journal is now elsewhere, or not loaded yet. */
  private static final Set<String> ELSEWHERE =
      Set.of("MOVED", "READONLY", "LOADING", "MASTERDOWN", "CLUSTERDOWN");

  /** Errors by which it refuses a script before running it. */
  private static final Set<String> REFUSED =
      Set.of("OOM", "FULL", "MISCONF", "NOREPLICAS", "TRYAGAIN", "ASK", "BUSY");

  private final RedisLink link;
  private final String space;
  private Keys names;
  private RedisLink.@Nullable Connection connection;

  /** The server's clock minus this node's steady time; never more than the truth. */
  private long clockOffset;

  /** The journal's name keeps apart the stores that share a Redis. */
  private record Keys(String prefix, String state, String entries, String expiries) {
    static Keys of(long name, String space) {
      String prefix = "tally:" + HexFormat.of().toHexDigits(name) + ":{" + space + "}:";
      return new Keys(prefix, prefix + "journal", prefix + "entries", prefix + "expiries");
    }
  }

  public RedisJournal(RedisLink link, String space) {
    this.link = link;
    this.space = space;
    names = Keys.of(0, space);
  }

  @Override
  public Future<Opened> open(long name, long id, byte[] first) {
    connection = null;
    names = Keys.of(name, space);
    List<String> keys =
        List.of(names.state(), names.entries(), names.prefix() + Format1.JOURNAL_STATE_KEY);
    return link.connect(names.state())
        .compose(
            connected ->
                OPEN.run(connected, keys, request -> request.arg(Longs.toByteArray(id)).arg(first))
                    .map(
                        reply -> {
                          connection = connected;
                          long epoch = Longs.fromByteArray(reply.toBytes());
                          return new Opened(
                              epoch,
                              Hashing.sha256()
                                  .newHasher()
                                  .putLong(epoch)
                                  .putString(connected.runId(), UTF_8)
                                  .hash()
                                  .asLong());
                        }));
  }

  @Override
  public Future<Reply> read(Cursor cursor) {
    return call(
        URGENT,
        List.of(names.state(), names.entries(), names.expiries()),
        request -> addCursor(request, cursor));
  }

  @Override
  public Future<Reply> append(Cursor cursor, Draft draft) {
    long deadline = steadyMillis() + clockOffset + draft.millisLeft();
    Marks marks = draft.marks();
    List<String> keys = new ArrayList<>(List.of(names.state(), names.entries(), names.expiries()));
    PackedMarks packed = PackedMarks.of(marks, keys.size() + 1);
    packed.tables().forEach(table -> keys.add(names.prefix() + table));
    return call(
        draft.urgent() ? URGENT : APPEND,
        keys,
        request -> {
          addCursor(request, cursor);
          request
              .arg(Longs.toByteArray(draft.id()))
              .arg(draft.body())
              .arg(draft.fence().name())
              .arg(draft.trimTo());
          request
              .arg(deadline)
              .arg(Marks.KEEP_MILLIS)
              .arg(packed.runs())
              .arg(packed.rules())
              .arg(packed.fields());
        });
  }

  private static void addCursor(Request request, Cursor cursor) {
    request
        .arg(Longs.toByteArray(cursor.epoch()))
        .arg(cursor.seq())
        .arg(Longs.toByteArray(cursor.id()));
  }

  private Future<Reply> call(Script script, List<String> keys, Consumer<Request> arguments) {
    if (connection == null || connection.isClosed()) {
      return succeededFuture(Break.DISCONNECTED);
    }
    return script.run(connection, keys, arguments).map(this::reply).recover(RedisJournal::refusal);
  }

  private static Future<Reply> refusal(Throwable failure) {
    String code = RedisLink.errorCode(failure);
    if (ELSEWHERE.contains(code)) {
      return succeededFuture(Break.DISCONNECTED);
    }
    return failedFuture(
        REFUSED.contains(code)
            ? Problem.unavailable("Redis refused: " + failure.getMessage())
            : failure);
  }

  private Reply reply(Response reply) {
    int status = reply.get(0).toInteger();
    clockOffset = reply.get(1).toLong() - steadyMillis();
    if (status == TRIMMED || status == LOST) {
      return status == TRIMMED ? Break.TRIMMED : Break.LOST;
    }
    List<Logged> logged = new ArrayList<>(reply.size() - FIRST_ENTRY);
    long seq = reply.get(2).toLong();
    for (int i = FIRST_ENTRY; i < reply.size(); i++) {
      Buffer entry = reply.get(i).toBuffer();
      int body = 12 + entry.getInt(8);
      logged.add(
          new Logged(
              seq++,
              entry.getLong(0),
              Format1.entry(entry.getBytes(body, entry.length())),
              entry.getBytes(12, body)));
    }
    return new Page(
        logged, reply.get(3).toInteger() == 1, status == APPENDED ? reply.get(4).toBytes() : null);
  }

  @Override
  public Future<Void> expire(long name, long now) {
    return dropMarks(Keys.of(name, space).expiries(), "due");
  }

  /** The entries go first, so that no append can leave a mark behind. */
  @Override
  public Future<Void> drop(long name) {
    Keys keys = Keys.of(name, space);
    Request unlink =
        Request.cmd(
            Command.UNLINK,
            keys.state(),
            keys.entries(),
            keys.prefix() + Format1.JOURNAL_STATE_KEY);
    return link.connect(keys.state())
        .compose(open -> open.send(unlink))
        .compose(unlinked -> dropMarks(keys.expiries(), "all"));
  }

  private Future<Void> dropMarks(String expiries, String which) {
    Request soonest = Request.cmd(Command.ZRANGE, expiries, 0, TABLES_PER_DROP - 1);
    return link.connect(expiries)
        .compose(
            open ->
                Sequence.repeat(
                    () ->
                        open.send(soonest)
                            .compose(
                                tables -> {
                                  List<String> keys =
                                      Stream.concat(
                                              Stream.of(expiries),
                                              tables.stream().map(Response::toString))
                                          .toList();
                                  return tables.size() == 0
                                      ? succeededFuture(false)
                                      : DROP.run(open, keys, request -> request.arg(which))
                                          .map(dropped -> dropped.toInteger() == TABLES_PER_DROP);
                                })));
  }

  @Override
  public Future<Boolean> wipe(Cursor last) {
    if (connection == null) {
      return succeededFuture(false);
    }
    return WIPE.run(
            connection,
            List.of(names.state(), names.entries()),
            request -> addCursor(request, last))
        .map(dropped -> dropped.toInteger() > 0);
  }

  @Override
  public boolean isShared() {
    return true;
  }

  private static long steadyMillis() {
    return System.nanoTime() / 1_000_000;
  }
}
