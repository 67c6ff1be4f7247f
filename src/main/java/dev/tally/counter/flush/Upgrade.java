package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Loop;
import dev.tally.async.Sequence;
import dev.tally.model.Job;
import dev.tally.store.Head;
import dev.tally.store.Store;
import io.vertx.core.Future;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a start back, and says how far it has got, until the rows of format 1 are repaired. */
public final class Upgrade {
  private static final Logger log = LoggerFactory.getLogger(Upgrade.class);
  private static final long REPORT_MILLIS = 2000;

  private final Loop loop;
  private final String space;
  private boolean begun;
  private long reportedAt;

  public Upgrade(Loop loop, String space) {
    this.loop = loop;
    this.space = space;
  }

  /**
   * @param flush makes one flush, even of nothing
   */
  public Future<Void> finish(Supplier<Future<Head>> heads, Supplier<Future<Void>> flush) {
    return Sequence.repeat(
        () ->
            heads
                .get()
                .compose(head -> report(head) ? flush.get().map(true) : succeededFuture(false)));
  }

  public static boolean isDue(Head head) {
    return head.traits().needsRepair() || head.latest().isUpgrading() || head.done().isUpgrading();
  }

  /** Gives whether there is more to do. */
  private boolean report(Head head) {
    if (!isDue(head)) {
      if (begun) {
        log.info("Space {}: upgraded to format {}", space, Store.FORMAT);
      }
      return head.traits().asksForJob();
    } else if (!begun) {
      log.info(
          "Space {}: upgrading to format {}; if this is interrupted, the next start goes on",
          space,
          Store.FORMAT);
      begun = true;
      reportedAt = loop.millis();
    } else if (loop.millis() - reportedAt >= REPORT_MILLIS) {
      reportedAt = loop.millis();
      head.latest()
          .repair()
          .ifPresentOrElse(
              repair ->
                  log.info(
                      "Space {}: upgrading, at step {} of {}, {} rows read",
                      space,
                      repair.stage().number(),
                      Job.Repair.Stage.values().length,
                      repair.rows()),
              () ->
                  log.info(
                      "Space {}: upgrading, working out trending and the totals of tags", space));
    }
    return true;
  }
}
