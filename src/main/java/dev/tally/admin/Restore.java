package dev.tally.admin;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tally.async.Sequence;
import dev.tally.config.SpaceSettings;
import dev.tally.counter.CounterClient;
import dev.tally.counter.Counters;
import dev.tally.counter.SpaceCounter;
import dev.tally.counter.SpaceRestore;
import dev.tally.model.Problem;
import dev.tally.model.Secret;
import dev.tally.store.Head;
import dev.tally.store.Row;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a backup into an empty store. Nothing changes until the last line has vouched for all the
 * others; see {@link SpaceRestore}. It is used on the client's context, one call at a time.
 */
public final class Restore {
  public static final int MAX_LINE_BYTES = 256 << 10;

  private static final int MAX_SPACES = 5000;
  private static final int SPACES_AT_ONCE = 16;
  private static final long POLL_MILLIS = 50;

  public record Restored(int spaces, long rows) {}

  private record Target(SpaceRestore restore, Secret secret) {}

  private final Vertx vertx;
  private final CounterClient client;
  private final Hasher sha256 = Hashing.sha256().newHasher();
  private final Map<String, SpaceRestore> refills = new LinkedHashMap<>();
  private List<Row> unsent = new ArrayList<>();
  private @Nullable Target target;
  private int format;
  private long lineNumber;
  private long rows;
  private boolean ended;

  public Restore(Vertx vertx, CounterClient client) {
    this.vertx = vertx;
    this.client = client;
  }

  /** Takes the next lines, without their line feeds, and completes when it is ready for more. */
  public Future<Void> accept(List<byte[]> lines) {
    return Sequence.each(lines, this::accept).compose(read -> sendRows());
  }

  private Future<?> accept(byte[] sent) {
    // Windows may have added a carriage return, which the checksum does not cover.
    boolean rewritten = sent.length > 0 && sent[sent.length - 1] == '\r';
    byte[] bytes = rewritten ? Arrays.copyOf(sent, sent.length - 1) : sent;
    lineNumber++;
    if (ended) {
      return bytes.length == 0 ? succeededFuture() : failedFuture(damaged("it follows the end"));
    } else if (lineNumber == 1) {
      format = format(bytes);
      hash(bytes);
      return succeededFuture();
    }
    try {
      BackupLine line = JsonLines.read(bytes);
      if (line instanceof BackupLine.End end) {
        return end(end);
      }
      hash(bytes);
      if (line instanceof BackupLine.Space space) {
        return space(space);
      } else if (target == null) {
        throw Problem.invalid("it comes before any space");
      }
      rows++;
      unsent.add(RowLines.row(line, target.secret()));
      return succeededFuture();
    } catch (Problem fault) {
      return failedFuture(damaged(fault.detail()));
    }
  }

  private void hash(byte[] line) {
    sha256.putBytes(line).putByte((byte) '\n');
  }

  private Problem damaged(String fault) {
    return Problem.invalid(
        "the backup is damaged or cut short at line "
            + lineNumber
            + ": "
            + fault
            + "; nothing was restored");
  }

  private static int format(byte[] bytes) {
    int format;
    try {
      format = JsonLines.read(bytes) instanceof BackupLine.Start start ? start.format() : 0;
    } catch (Problem unreadable) {
      format = 0;
    }
    if (format < 1) {
      throw Problem.invalid(
          "this is not a backup: its first line is not the one that export writes");
    } else if (format > BackupLine.FORMAT) {
      throw Problem.invalid(
          "the backup has format "
              + format
              + ", newer than this Tally's "
              + BackupLine.FORMAT
              + "; run a newer Tally");
    }
    return format;
  }

  private Future<?> space(BackupLine.Space space) {
    Head.Exported source = SpaceLines.source(space, format);
    if (!SpaceSettings.isName(space.name()) || refills.containsKey(space.name())) {
      throw Problem.invalid("name must be a space's name that has not come before");
    } else if (!List.of(BackupLine.URL_IDS, BackupLine.EXACT_IDS).contains(space.ids())) {
      throw Problem.invalid("ids must be exact or url");

    } else if (refills.size() == MAX_SPACES) {
      throw Problem.invalid("spaces must be at most " + MAX_SPACES);
    }
    return endRows()
        .compose(done -> client.send(counters -> restore(counters, space, source)))
        .onSuccess(
            restore -> {
              refills.put(space.name(), restore);
              target = new Target(restore, source.secret());
            });
  }

  private static Future<SpaceRestore> restore(
      Counters counters, BackupLine.Space space, Head.Exported source) {
    boolean urlIds = space.ids().equals(BackupLine.URL_IDS);
    return counters
        .ofStored(space.name(), urlIds)
        .compose(
            counter ->
                counter.space().urlIds() == urlIds || space.upTo() == 0
                    ? counter.restore(source)
                    : failedFuture(
                        new Problem(
                            409,
                            "spaces."
                                + space.name()
                                + ".ids must be "
                                + space.ids()
                                + ", as it was where the backup was made")));
  }

  private Future<Void> sendRows() {
    Target current = target;
    if (current == null || unsent.isEmpty()) {
      return succeededFuture();
    }
    List<Row> some = unsent;
    unsent = new ArrayList<>();
    return client.send(counters -> current.restore().add(some));
  }

  private Future<Void> endRows() {
    Target current = target;
    return current == null
        ? succeededFuture()
        : sendRows().compose(sent -> client.send(counters -> current.restore().endRows()));
  }

  private Future<Void> end(BackupLine.End end) {
    if (!end.equals(new BackupLine.End(refills.size(), rows, sha256.hash().toString()))) {
      throw Problem.invalid("the lines before it do not match its checksum and counts");
    }
    ended = true;
    return endRows();
  }

  /** Call it after the last line. Once it succeeds, the restore finishes even if this node dies. */
  public Future<Void> commit() {
    if (!ended) {
      return failedFuture(
          Problem.invalid(
              "the backup is cut short: its end line is missing; nothing was restored"));
    }
    return Snapshot.spaces(client)
        .compose(spaces -> Sequence.each(spaces, this::requireEmptyOrRefilled))
        .compose(empty -> eachRefill(SpaceRestore::verify))
        .compose(verified -> eachRefill(SpaceRestore::commit));
  }

  private Future<?> requireEmptyOrRefilled(String space) {
    return refills.containsKey(space)
        ? succeededFuture()
        : client
            .send(counters -> counters.ofStored(space, false).compose(SpaceCounter::isEmpty))
            .compose(
                empty -> empty ? succeededFuture() : failedFuture(SpaceRestore.occupied(space)));
  }

  private Future<Void> eachRefill(Function<SpaceRestore, Future<Void>> step) {
    return Sequence.each(
        Lists.partition(List.copyOf(refills.values()), SPACES_AT_ONCE),
        some -> client.send(counters -> Future.join(some.stream().map(step).toList())));
  }

  /** Waits until the rows are in place, and then answers. */
  public Future<Void> finish(Output output) {
    return Sequence.each(
            refills.values(), restore -> Sequence.repeat(() -> isBusy(restore, output)))
        // Tells every node to forget the rankings that it computed while the rows arrived.
        .compose(served -> client.send(Counters::flush))
        .compose(
            done -> output.write(JsonLines.write(List.of(new Restored(refills.size(), rows)))));
  }

  private Future<Boolean> isBusy(SpaceRestore restore, Output output) {
    return client
        .send(counters -> restore.isServed())
        .compose(
            served ->
                served
                    ? succeededFuture(false)
                    : output
                        .write(new byte[0])
                        .compose(alive -> vertx.timer(POLL_MILLIS, TimeUnit.MILLISECONDS))
                        .map(true));
  }
}
