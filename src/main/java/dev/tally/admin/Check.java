package dev.tally.admin;

import dev.tally.async.Sequence;
import dev.tally.command.CounterClient;
import dev.tally.command.SpaceCommand;
import dev.tally.config.Reach;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/** Reports every place where the store disagrees with itself. */
public final class Check {
  /**
   * @param id empty for the space's totals
   */
  record Mismatch(String type, String space, String id, String detail) {}

  record End(String type, long contents, long mismatches) {}

  private final Output output;
  private long contents;
  private long mismatches;

  private Check(Output output) {
    this.output = output;
  }

  public static Future<Void> run(Vertx vertx, CounterClient client, Reach reach, Output output) {
    Check check = new Check(output);
    return client
        .send(new SpaceCommand.Names(reach))
        .compose(
            spaces ->
                Sequence.each(spaces, space -> Snapshot.read(vertx, client, space, check::space)))
        .compose(
            done ->
                output.write(
                    JsonLines.write(List.of(new End("end", check.contents, check.mismatches)))));
  }

  private Future<Void> space(Snapshot snapshot) {
    Audit audit = new Audit(snapshot);
    return Sequence.repeat(() -> audit.next().compose(this::report).map(written -> !audit.isDone()))
        .compose(done -> audit.tags().report(this::report))
        .onSuccess(done -> contents += audit.contents());
  }

  private Future<Void> report(List<Mismatch> found) {
    mismatches += found.size();
    return output.write(JsonLines.write(found));
  }
}
