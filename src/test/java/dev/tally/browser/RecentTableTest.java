package dev.tally.browser;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecentTableTest {
  @Test
  void itKeepsWhatIsInUseAndForgetsTheRest() {
    RecentTable<Integer> table = new RecentTable<>(10);
    table.update(-1, none -> 0);
    for (int other = 1; other <= 100; other++) {
      table.update(other, none -> 1);
      assertThat(table.has(-1)).isTrue();
      assertThat(table.update(0, uses -> uses == null ? 1 : uses + 1)).isEqualTo(other);
    }

    assertThat(table.has(80)).isFalse();
    assertThat(table.has(93)).isTrue();
  }
}
