package dev.tally.counter;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import org.junit.jupiter.api.Test;

class TempoTest {
  private final ManualLoop loop = new ManualLoop();
  private boolean urgent;
  private final Tempo tempo = new Tempo(loop, () -> urgent);

  @Test
  void restsTwiceAsLongAsTheStepTook() {
    loop.pass(5);
    Future<Void> rest = tempo.rest();
    loop.pass(9);
    assertThat(rest.isComplete()).isFalse();
    loop.pass(1);
    assertThat(rest.succeeded()).isTrue();
    assertThat(tempo.restedMillis()).isEqualTo(10);
  }

  @Test
  void restsNoMoreOnceItIsUrgent() {
    loop.pass(5);
    urgent = true;
    assertThat(tempo.rest().succeeded()).isTrue();
  }

  @Test
  void hurriesWhenItsLeisureIsUsedUp() {
    loop.pass(Tempo.MAX_LEISURE_MILLIS);
    assertThat(tempo.isHurried()).isFalse();
    loop.pass(1);
    assertThat(tempo.isHurried()).isTrue();
  }
}
