package dev.tally.admin;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.tally.async.Sequence;
import dev.tally.command.CounterClient;
import dev.tally.command.SpaceCommand;
import dev.tally.config.Reach;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes everything stored as a backup. Spaces share nothing, so each is paused only in its turn.
 */
public final class Export {
  private final Reach reach;
  private final Output output;
  private final Hasher sha256 = Hashing.sha256().newHasher();

  /** The start waits here for the first lease, so that a refusal can still have its status. */
  private final List<BackupLine> lines =
      new ArrayList<>(List.of(new BackupLine.Start(BackupLine.FORMAT)));

  private long rows;

  private Export(Reach reach, Output output) {
    this.reach = reach;
    this.output = output;
  }

  public static Future<Void> run(Vertx vertx, CounterClient client, Reach reach, Output output) {
    Export export = new Export(reach, output);
    return client
        .send(new SpaceCommand.Names(reach))
        .compose(
            spaces ->
                Sequence.each(spaces, space -> Snapshot.read(vertx, client, space, export::space))
                    .compose(done -> export.end(spaces.size())));
  }

  private Future<Void> space(Snapshot snapshot) {
    return snapshot
        .client()
        .send(new SpaceCommand.StoredRules(snapshot.space(), reach))
        .onSuccess(
            rules ->
                lines.add(SpaceLines.line(snapshot.space(), snapshot.head(), rules.orElse(null))))
        .compose(
            rules ->
                Sequence.each(
                    List.of(Indexes.Table.values()), table -> table(new Scan(snapshot, table))));
  }

  private Future<Void> table(Scan scan) {
    return Sequence.repeat(
        () ->
            scan.fill()
                .compose(
                    filled -> {
                      List<Row> all = scan.rows.stream().flatMap(Export::withLatestDay).toList();
                      rows += all.size();
                      all.forEach(row -> lines.add(RowLines.line(row)));
                      scan.rows.clear();
                      return send();
                    })
                .map(sent -> scan.needsPage()));
  }

  /** In a backup every day is a line of its own. */
  private static Stream<Row> withLatestDay(Row row) {
    return row instanceof Row.Count total
        ? Stream.concat(Stream.of(total), total.latestRow().stream())
        : Stream.of(row);
  }

  private Future<Void> send() {
    byte[] bytes = JsonLines.write(lines);
    lines.clear();
    sha256.putBytes(bytes);
    return output.write(bytes);
  }

  private Future<Void> end(int spaces) {
    return output.write(
        JsonLines.write(List.of(new BackupLine.End(spaces, rows, sha256.hash().toString()))));
  }
}
