package dev.tally.admin;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tally.async.Sequence;
import dev.tally.command.BackupCommand;
import dev.tally.command.Command;
import dev.tally.command.CounterClient;
import dev.tally.command.SpaceCommand;
import dev.tally.command.WriteCommand;
import dev.tally.config.Reach;
import dev.tally.config.SpaceSettings;
import dev.tally.counter.SpaceRestore;
import dev.tally.model.Counts;
import dev.tally.model.Period;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.spaces.RuleChange;
import dev.tally.store.Head;
import dev.tally.store.RecordWriter;
import dev.tally.store.Row;
import dev.tally.store.Store;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

  /** The space whose rows are being read. */
  private record Target(SpaceRestore.Begun begun, RecordWriter record) {}

  /** A space whose record is whole. */
  private record Written(SpaceRestore.Begun begun, Head.Pending rows, Counts totals) {}

  private final Vertx vertx;
  private final CounterClient client;
  private final Hasher sha256 = Hashing.sha256().newHasher();
  private final Set<String> spaces = new HashSet<>();
  private final List<Written> written = new ArrayList<>();

  private final List<SpaceCommand.Put> rules = new ArrayList<>();
  private final Reach reach;
  private @Nullable Target target;
  private int format;
  private int lastDay;
  private Counts totals = Counts.ZERO;
  private long lineNumber;
  private long rows;
  private boolean ended;

  public Restore(Vertx vertx, CounterClient client, Reach reach) {
    this.reach = reach;
    this.vertx = vertx;
    this.client = client;
  }

  /** Takes the next lines, without their line feeds, and completes when it is ready for more. */
  public Future<Void> accept(List<byte[]> lines) {
    return Sequence.each(lines, this::accept);
  }

  private Future<?> accept(byte[] bytes) {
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
      SpaceRestore.Begun begun = target.begun();
      Row row = RowLines.row(line, begun.source().traits());
      if (row instanceof Row.Count count && count.key().equals(RowKey.Count.total(Subject.SPACE))) {
        totals = count.counts();
      }
      if (row instanceof Row.Count count && count.key().period() instanceof Period.Day day) {
        lastDay = Math.max(lastDay, day.epochDay());
      }
      return begun.isDoneIn(begun.before())
          ? succeededFuture()
          : target.record().add(List.of(new Store.Put(row, true)));
    } catch (Problem fault) {
      return failedFuture(fault.status() == 403 ? fault : damaged(fault.detail()));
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
    if (!SpaceSettings.isName(space.name()) || !spaces.add(space.name())) {
      throw Problem.invalid("name must be a space's name that has not come before");
    } else if (!List.of(BackupLine.URL_IDS, BackupLine.EXACT_IDS).contains(space.ids())) {
      throw Problem.invalid("ids must be exact or url");

    } else if (spaces.size() > MAX_SPACES) {
      throw Problem.invalid("spaces must be at most " + MAX_SPACES);
    }
    String name = reach.require(space.name());
    if (space.rules() != null) {
      rules.add(
          new SpaceCommand.Put(
              new RuleChange(
                  name, RuleChange.within(reach, space.rules()), RuleChange.Intent.RESTORE)));
    }
    return endRows()
        .compose(
            done ->
                client.send(
                    new BackupCommand.BeginRestore(
                        name,
                        space.ids().equals(BackupLine.URL_IDS),
                        space.rules() != null,
                        source)))
        .onSuccess(
            begun ->
                target =
                    new Target(
                        begun,
                        new RecordWriter(
                            begun.before().upTo() + 1,
                            begun.record(),
                            (chunk, bytes) ->
                                client.send(new BackupCommand.PutChunk(name, chunk, bytes)))));
  }

  private Future<?> endRows() {
    Target current = target;
    Counts ofSpace = totals;
    totals = Counts.ZERO;
    return current == null
        ? succeededFuture()
        : current
            .record()
            .finish(current.begun().flush(lastDay))
            .onSuccess(record -> written.add(new Written(current.begun(), record, ofSpace)));
  }

  private Future<?> end(BackupLine.End end) {
    if (!end.equals(new BackupLine.End(spaces.size(), rows, sha256.hash().toString()))) {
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
    return client
        .send(new SpaceCommand.Names(reach))
        .compose(
            stored ->
                Sequence.each(
                    Iterables.filter(stored, space -> !spaces.contains(space)), this::requireEmpty))
        // The rules come first, since the rows are judged by them.
        .compose(empty -> Sequence.each(rules, client::send))
        .compose(
            ruled ->
                sendForEach(each -> new BackupCommand.VerifyRestore(each.begun(), each.totals())))
        .compose(
            verified ->
                sendForEach(
                    each ->
                        new BackupCommand.CommitRestore(each.begun(), each.rows(), each.totals())));
  }

  private Future<?> requireEmpty(String space) {
    return client
        .send(new BackupCommand.IsEmpty(space))
        .compose(empty -> empty ? succeededFuture() : failedFuture(SpaceRestore.occupied(space)));
  }

  private Future<Void> sendForEach(Function<Written, Command<?>> command) {
    return Sequence.inGroups(written, SPACES_AT_ONCE, each -> client.send(command.apply(each)));
  }

  /** Waits until the rows are in place, and then answers. */
  public Future<Void> finish(Output output) {
    return Sequence.each(written, each -> Sequence.repeat(() -> isBusy(each, output)))
        // Tells every node to forget the rankings that it computed while the rows arrived.
        .compose(served -> client.send(new WriteCommand.Flush(reach)))
        .compose(done -> output.write(JsonLines.write(List.of(new Restored(spaces.size(), rows)))));
  }

  private Future<Boolean> isBusy(Written space, Output output) {
    return client
        .send(new BackupCommand.IsRestored(space.begun(), space.rows()))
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
