package dev.tally.counter.node;

import dev.tally.async.ErrorWatch;
import dev.tally.model.Problem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a fault when it begins and when it ends, however often it recurs between. */
public final class FaultLog {
  private static final Logger log = LoggerFactory.getLogger(FaultLog.class);

  private final String space;
  private final String kind;
  private final String consequence;
  private final Metrics metrics;
  private boolean raised;

  public FaultLog(String space, String kind, String consequence, Metrics metrics) {
    this.space = space;
    this.kind = kind;
    this.consequence = consequence;
    this.metrics = metrics;
  }

  public void raise(Throwable cause) {
    ErrorWatch.inspect(cause);
    metrics.fault(kind);
    if (!raised) {
      log.warn(
          "Space {}: {} failed, so {}. Cause: {}",
          space,
          kind,
          consequence,
          cause instanceof Problem ? cause.getMessage() : cause.toString());
      log.debug("Where it failed", cause);
    }
    raised = true;
  }

  /** What to tell a caller of a failure. One that is no refusal is the store's, and is raised. */
  public Problem refusal(Throwable failure, Problem otherwise) {
    if (failure instanceof Problem problem) {
      return problem;
    }
    raise(failure);
    return otherwise;
  }

  public void clear() {
    if (raised) {
      log.info("Space {}: {} works again", space, kind);
    }
    raised = false;
  }
}
