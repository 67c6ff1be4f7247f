package dev.tally.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TimelineTest {
  @Test
  void anEraWithoutAFlushLeavesNoTrace() {
    assertThat(Timeline.FIRST.begin(1, 5).begin(2, 5)).isEqualTo(Timeline.FIRST.begin(2, 5));
  }

  @Test
  void onlyTheLastThousandErasAreKnown() {
    Timeline timeline = Timeline.FIRST;
    for (int era = 1; era <= 1001; era++) {
      timeline = timeline.begin(era, 10L * era);
    }

    assertThat(timeline.pointAt(20)).isEmpty();
    assertThat(timeline.pointAt(21)).contains(new Timeline.Point(2, 21));
    assertThat(timeline.pointAt(30)).contains(new Timeline.Point(2, 30));
  }
}
