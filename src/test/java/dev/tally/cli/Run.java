package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Programs;
import dev.tally.testing.TestTally;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;

/** A command that has run in this JVM. */
record Run(int status, String out, String err) {
  static Run of(Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(Stream.of(words).map(String::valueOf).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  static Run against(TestTally tally, Object... words) {
    return of(
        Stream.concat(Stream.of(words), Stream.of("--url", tally.url(), "--key", TestTally.KEY))
            .toArray());
  }

  Run succeeds(String... outParts) {
    assertThat(status).as(err).isZero();
    Stream.of(outParts).forEach(part -> assertThat(out).contains(part));
    return this;
  }

  /** Asserts a stop, and returns the first flags that it offers, as a shell would split them. */
  List<String> stopsWith(String... parts) {
    assertThat(status).as(out).isOne();
    assertThat(err).startsWith("tally: ");
    Stream.of(parts).forEach(part -> assertThat(err).contains(part));
    String flags = err.lines().filter(line -> line.contains("add: ")).findFirst().orElse("add: ");
    return Programs.run("sh", "-c", "printf '%s\\n' " + flags.substring(flags.indexOf("add: ") + 5))
        .lines()
        .toList();
  }

  void failsWith(String... parts) {
    assertThat(status).as(out).isOne();
    assertThat(err).startsWith("tally: ").hasLineCount(1).contains(parts);
  }
}
