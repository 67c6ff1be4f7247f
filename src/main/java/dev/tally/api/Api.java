package dev.tally.api;

import static io.vertx.core.Future.failedFuture;

import dev.tally.async.ErrorWatch;
import dev.tally.command.CounterClient;
import dev.tally.config.Reach;
import dev.tally.config.Settings;
import dev.tally.config.SpaceDirectory;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import io.vertx.core.Future;
import java.time.InstantSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every transport calls, so that all share one validation. Any thread may use it. */
public final class Api {
  private static final Logger log = LoggerFactory.getLogger(Api.class);

  private final Settings settings;
  private final InstantSource clock;

  private final SpaceDirectory spaces;

  public Api(Settings settings, SpaceDirectory spaces, InstantSource clock) {
    this.spaces = spaces;
    this.settings = settings;
    this.clock = clock;
  }

  /** Checks the fields here, and sends the work to the counter verticle. */
  public Future<? extends Answer> call(
      CounterClient client, Operation operation, Fields fields, Reach reach) {
    try {
      String name = fields.dropEmpty(operation::mayBeEmpty).text("space");
      if ("".equals(name)) {
        throw Problem.invalid("space must not be empty");
      }
      Space space =
          spaces.get(name, name == null && operation.spansSpaces() ? Reach.ALL : reach).space();
      return operation.serve(new Input(this, client, fields, space, reach, false));
    } catch (RuntimeException e) {
      return failedFuture(e);
    }
  }

  /** What to tell the caller of a failure. One that is no refusal is a bug, and is logged. */
  public static Problem problem(Throwable failure) {
    if (failure instanceof Problem problem) {
      return problem;
    }
    ErrorWatch.inspect(failure);
    log.error("A request failed unexpectedly", failure);
    return new Problem(500, "an unexpected error; the service's log has the cause");
  }

  public Settings settings() {
    return settings;
  }

  public SpaceDirectory spaces() {
    return spaces;
  }

  public InstantSource clock() {
    return clock;
  }
}
