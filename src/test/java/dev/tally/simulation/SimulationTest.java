package dev.tally.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The real counters on a simulated journal, store, network and clock. {@code -Dsimulation.seed=N}
 * replays one seed and prints what happens; {@code -Dsimulation.seeds=N} runs more of them.
 */
@ExtendWith(QuietLog.class)
class SimulationTest {
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 3000);

  @Test
  void countsStayExactThroughEveryFault() {
    Long replayed = Long.getLong("simulation.seed");
    if (replayed != null) {
      run(replayed, System.out::println);
      return;
    }
    long judged = 0;
    for (long seed = 1; seed <= SEEDS; seed++) {
      judged += run(seed, null);
    }
    assertThat(judged).as("values read and judged").isGreaterThan(100L * SEEDS);
  }

  @Test
  void aSeedAlwaysRunsTheSameWay() {
    for (long seed = 1; seed <= 30; seed++) {
      List<String> first = new ArrayList<>();
      List<String> second = new ArrayList<>();
      run(seed, first::add);
      run(seed, second::add);
      assertThat(second).as("seed %d", seed).isNotEmpty().isEqualTo(first);
    }
  }

  private static int run(long seed, Consumer<String> trace) {
    try {
      return Simulation.run(seed, trace);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Replay with -Dtest=SimulationTest -Dsimulation.seed=" + seed + ": " + e.getMessage(), e);
    }
  }
}
