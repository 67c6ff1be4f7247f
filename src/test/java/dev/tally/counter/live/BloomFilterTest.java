package dev.tally.counter.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.node.Admission;
import dev.tally.counter.node.Limits;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BloomFilterTest {
  private static final int FIRST = 1 << 12;

  private static Admission allowing(long bytes) {
    return new Admission(new Limits(1, 1, 1, 1, 2 * bytes, 0));
  }

  @Test
  void itHoldsAllThatItWasGivenAndClaimsFewOthers() {
    BloomFilter filter = new BloomFilter(allowing(1 << 20), FIRST);
    long[] given = new Random(1).longs(9 * FIRST).toArray();

    assertThat(LongStream.of(given).allMatch(filter::add)).isTrue();

    assertThat(LongStream.of(given).allMatch(filter::mightHold)).isTrue();
    // Three parts are full, and each errs once in 700.
    assertThat(new Random(2).longs(70_000).filter(filter::mightHold).count()).isBetween(150L, 400L);
  }

  @Test
  void itStopsAtTheNodesAllowanceAndGivesThatBack() {
    Admission memory = allowing(2 * FIRST);
    BloomFilter first = new BloomFilter(memory, FIRST);
    BloomFilter second = new BloomFilter(memory, FIRST);

    assertThat(new Random(1).longs(2 * FIRST).filter(first::add).count()).isEqualTo(FIRST);
    assertThat(second.add(7)).isFalse();

    first.release();
    assertThat(second.add(7)).isTrue();
  }
}
