package dev.tally.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.imports.input.Lookahead;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SumsTest {
  @ParameterizedTest
  @ValueSource(longs = {20_000, Long.MAX_VALUE})
  void sumsAreTheSameHoweverLittleMemoryThereIs(long memory) throws IOException {
    Random random = new Random(7);
    Map<String, Long> views = new TreeMap<>();
    Map<String, Set<String>> tags = new TreeMap<>();
    try (Sums sums = new Sums(memory)) {
      for (int line = 0; line < 3000; line++) {
        String content = "글" + random.nextInt(400);
        String day = random.nextBoolean() ? "" : "2026-01-31";
        long count = random.nextInt(100);
        String tag = "t" + random.nextInt(5);
        views.merge(content + day, count, Long::sum);
        tags.computeIfAbsent(content + day, key -> new LinkedHashSet<>()).add(tag);
        sums.add(new Sum(content, day, line, new long[] {count, Sum.ABSENT}, List.of(tag)));
      }
      Lookahead.Source<Sum> sorted = sums.sorted();
      for (Sum sum = sorted.next(); sum != null; sum = sorted.next()) {
        assertThat(sum.counts())
            .containsExactly(views.remove(sum.content() + sum.day()), Sum.ABSENT);
        assertThat(sum.tags()).containsExactlyElementsOf(tags.get(sum.content() + sum.day()));
      }
    }
    assertThat(views).isEmpty();
  }
}
