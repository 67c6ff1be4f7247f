package dev.tally.counter.flush;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.ManualLoop;
import io.vertx.core.Future;
import org.junit.jupiter.api.Test;

class FlushPaceTest {
  private final ManualLoop loop = new ManualLoop();
  private boolean urgent;
  private final FlushPace pace = new FlushPace(loop, () -> urgent);

  @Test
  void restsTwiceAsLongAsTheStepTook() {
    loop.pass(5);
    Future<Void> rest = pace.rest();
    loop.pass(9);
    assertThat(rest.isComplete()).isFalse();
    loop.pass(1);
    assertThat(rest.succeeded()).isTrue();
    assertThat(pace.restedMillis()).isEqualTo(10);
  }

  @Test
  void restsNoMoreOnceItIsUrgent() {
    loop.pass(5);
    urgent = true;
    assertThat(pace.rest().succeeded()).isTrue();
  }

  @Test
  void hurriesWhenItsLeisureIsUsedUp() {
    loop.pass(FlushPace.MAX_LEISURE_MILLIS);
    assertThat(pace.isHurried()).isFalse();
    loop.pass(1);
    assertThat(pace.isHurried()).isTrue();
  }
}
