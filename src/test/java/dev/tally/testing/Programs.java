package dev.tally.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** The programs outside the JVM that tests depend on. */
public final class Programs {
  private Programs() {}

  /** Gives back a program's name if it is on PATH. If not, the test is skipped, or fails in CI. */
  public static String require(String program) {
    return path(program).getFileName().toString();
  }

  /** Where it is on PATH, on the same terms. */
  public static Path path(String program) {
    return Splitter.on(File.pathSeparatorChar)
        .splitToStream(System.getenv("PATH"))
        .map(folder -> Path.of(folder).resolve(program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(() -> lack(program + " on PATH"));
  }

  /** The same for a program at a known place. */
  public static void require(Path program, String description) {
    if (!Files.isExecutable(program)) {
      lack(description);
    }
  }

  private static Path lack(String what) {
    String notice = "This test needs " + what + ".";
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      throw new AssertionError(notice + " With CI=true it may not be skipped.");
    }
    String rule = "!".repeat(78);
    System.err.printf("%s%n!! SKIPPED. %s%n%s%n", rule, notice, rule);
    return Assumptions.abort(notice);
  }

  /** Runs a command that must succeed, and gives what it printed. */
  public static String run(String... command) {
    return run(List.of(command));
  }

  public static String run(List<String> command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command + " failed:\n" + output);
      }
      return output.strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
