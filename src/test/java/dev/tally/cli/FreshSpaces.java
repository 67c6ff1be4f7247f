package dev.tally.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Mode;
import dev.tally.testing.TestTally;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A service that imports each file into an unused space with {@code ids: url}. */
final class FreshSpaces implements AutoCloseable {
  private final TestTally tally;
  private int used;

  FreshSpaces(int count) {
    tally =
        TestTally.start(
            Mode.EMBEDDED,
            IntStream.rangeClosed(1, count)
                .mapToObj("\"s%d\":{\"ids\":\"url\"}"::formatted)
                .collect(joining(",", "{\"spaces\":{", "}}")));
  }

  /**
   * Returns each id with its count, and the visitors if there are any.
   *
   * @param stop what a stop must say, whose flags are then pasted; null if none is expected
   */
  String counted(String subject, Path file, @Nullable String stop) {
    String space = "s" + ++used;
    List<Object> words = new ArrayList<>(List.of("import", subject, file, "--space", space));
    if (stop != null) {
      words.addAll(Run.against(tally, words.toArray()).stopsWith(stop));
      assertThat(top(space, "views") + top(space, "likes")).isEmpty();
    }
    Run.against(tally, words.toArray()).succeeds();
    long visitors = tally.get("/v1/totals?space=" + space).getLong("visitors");
    return top(space, subject.equals("likes") ? "likes" : "views")
        + (visitors == 0 ? "" : " by " + visitors);
  }

  private String top(String space, String by) {
    return TestTally.objects(tally.get("/v1/top?by=" + by + "&space=" + space), "items").stream()
        .map(item -> item.getString("id") + " " + item.getLong("count"))
        .sorted()
        .collect(joining(", "));
  }

  @Override
  public void close() {
    tally.close();
  }
}
