package dev.tally.counter;

import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/**
 * Writes that outrun a flush which does not end. A call of {@code ration} is a tenth of a second.
 */
class BacklogTest {
  private static final int ROWS = 300_000;

  private final Backlog backlog = new Backlog(new Limits(100_000, ROWS, Long.MAX_VALUE, 0));
  private final Ledger ledger = new Ledger(null, null, new ManualLoop());
  private int contents;

  BacklogTest() {
    backlog.watch(ledger::held);
    land(ROWS / 2);
  }

  @Test
  void singleEventsGoOnForAMinuteAndAreThenRefused() {
    int watches = 0;
    for (; admits(1); watches++) {
      backlog.ration();
      while (!backlog.isRationSpent()) {
        landOwn(100);
      }
    }
    assertThat(watches).isBetween(600, 1200);
    assertThat(backlog.rows()).isGreaterThanOrEqualTo(ROWS);
  }

  @Test
  void anImportNeitherShutsOutSingleEventsNorKeepsThemPastTheirDeadline() {
    while (admits(10_000)) {
      landOwn(29_000);
      long waited = 0;
      for (; backlog.isRationSpent(); waited += Counters.WATCH_MILLIS) {
        backlog.ration();
      }
      assertThat(waited).isBetween(Counters.WATCH_MILLIS, Deadlines.WAIT_MILLIS);
    }
    assertThat(backlog.rows()).isGreaterThan(ROWS * 8 / 10);
    assertThat(admits(1)).isTrue();
  }

  @Test
  void aNodeDoesNotWaitForWhatOthersWrote() {
    backlog.ration();
    land(ROWS * 4 / 10);
    assertThat(backlog.isRationSpent()).isFalse();
  }

  private boolean admits(int events) {
    return backlog.admitWrite(events, () -> succeededFuture()).succeeded();
  }

  private void landOwn(int rows) {
    backlog.spend(rows, rows);
    land(rows);
  }

  private void land(int rows) {
    ledger.open().bytes += rows;
    for (int i = 0; i < rows; i++) {
      ledger.open().view("c" + contents++, 0, true, false, false);
    }
    backlog.measure();
  }
}
