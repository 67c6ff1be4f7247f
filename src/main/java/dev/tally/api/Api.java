package dev.tally.api;

import static io.vertx.core.Future.failedFuture;

import dev.tally.async.ErrorWatch;
import dev.tally.command.CounterClient;
import dev.tally.config.Settings;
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

  public Api(Settings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
  }

  /** Checks the fields here, and sends the work to the counter verticle. */
  public Future<? extends Answer> call(CounterClient client, Operation operation, Fields fields) {
    try {
      String name = fields.dropEmpty(operation::mayBeEmpty).text("space");
      if ("".equals(name)) {
        throw Problem.invalid("space must not be empty");
      }
      Space space = settings.space(name).space();
      return operation.serve(new Input(this, client, fields, space, false));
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

  public InstantSource clock() {
    return clock;
  }
}
