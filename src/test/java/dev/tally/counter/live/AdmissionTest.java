package dev.tally.counter.live;

import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.async.Deadlines;
import dev.tally.counter.Counters;
import dev.tally.counter.node.Admission;
import dev.tally.counter.node.Limits;
import dev.tally.journal.BatchItem;
import dev.tally.journal.Entry;
import dev.tally.model.Moment;
import dev.tally.testing.ManualLoop;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Writes that outrun a flush which does not end. A call of {@code ration} is a tenth of a second.
 */
class AdmissionTest {
  private static final int ROWS = 300_000;

  private final Admission admission =
      new Admission(new Limits(100_000, ROWS, Long.MAX_VALUE, 1, 0, 0));
  private final Windows windows = new Windows(null, new ManualLoop());
  private int contents;

  AdmissionTest() {
    admission.watch(windows::held);
    land(ROWS / 2);
  }

  @Test
  void singleEventsGoOnForAMinuteAndAreThenRefused() {
    int watches = 0;
    for (; admits(1); watches++) {
      admission.ration();
      while (!admission.isRationSpent()) {
        landOwn(100);
      }
    }
    assertThat(watches).isBetween(600, 1200);
    assertThat(admission.rows()).isGreaterThanOrEqualTo(ROWS);
  }

  @Test
  void anImportNeitherShutsOutSingleEventsNorKeepsThemPastTheirDeadline() {
    while (admits(10_000)) {
      landOwn(29_000);
      long waited = 0;
      for (; admission.isRationSpent(); waited += Counters.WATCH_MILLIS) {
        admission.ration();
      }
      assertThat(waited).isBetween(Counters.WATCH_MILLIS, Deadlines.WAIT_MILLIS);
    }
    assertThat(admission.rows()).isGreaterThan(ROWS * 8 / 10);
    assertThat(admits(1)).isTrue();
  }

  @Test
  void aNodeDoesNotWaitForWhatOthersWrote() {
    admission.ration();
    land(ROWS * 4 / 10);
    assertThat(admission.isRationSpent()).isFalse();
  }

  private boolean admits(int events) {
    return admission.admitWrite(events, () -> succeededFuture()).succeeded();
  }

  private void landOwn(int rows) {
    admission.spend(new Admission.Held(rows, rows, 0, 0));
    land(rows);
  }

  private void land(int rows) {
    windows.open().addBatch(new Entry.Batch(1, 1, 0, 0, List.of()), rows);
    for (int i = 0; i < rows; i++) {
      windows
          .open()
          .counts()
          .view(
              new BatchItem.Judged(
                  BatchItem.NO_KEY, "c" + contents++, Moment.onDay(0), true, false, false));
    }
    admission.measure();
  }
}
