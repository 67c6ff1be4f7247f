package dev.tally.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** The jar of version 0.1.0, built once from this repository's history. */
public final class Release {
  private static final String COMMIT = "dc2e559022fc3ff7479e4e4a7947a24889f9305a";
  private static final Path FOLDER = Path.of("target", "release").toAbsolutePath();

  private Release() {}

  /** The test is skipped in a checkout without that commit, such as a shallow one. */
  public static Path jar() {
    Path jar = FOLDER.resolve("target/tally.jar");
    if (!Files.exists(jar)) {
      String found =
          Programs.run("sh", "-c", Programs.require("git") + " cat-file -t " + COMMIT + " || true");
      Assumptions.assumeTrue(
          found.equals("commit"), "This test needs the history of the repository.");
      Programs.run(
          "sh",
          "-c",
          "mkdir -p \"$1\" && git archive $2 | tar -xC \"$1\" && cd \"$1\" && $3 -q -B -Dquick -Dmaven.test.skip package",
          "sh",
          FOLDER.toString(),
          COMMIT,
          Programs.require("mvn"));
    }
    return jar;
  }
}
