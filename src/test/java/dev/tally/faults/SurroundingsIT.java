package dev.tally.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.testing.Programs;
import dev.tally.testing.TallyProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What a container changes around the jar. */
class SurroundingsIT extends Rig {
  @Test
  void aTemporaryFolderThatCannotBeWrittenIsNamed() {
    TallyProcess node = node();
    Path notAFolder = write(node, "temporary", "");

    assertThat(refusalOf(node.javaFlags("-Djava.io.tmpdir=" + notAFolder)))
        .contains("temporary folder " + notAFolder)
        .doesNotContain("data folder");
  }

  @Test
  void theCommandsFollowThePortOfTheService() {
    TallyProcess node = start(node());

    String backup =
        Programs.run(
            "env",
            "TALLY_URL=",
            "TALLY_PORT=" + node.port(),
            "TALLY_API_KEY=" + TallyProcess.KEY,
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-jar",
            TallyProcess.JAR.toString(),
            "export",
            "-");

    assertThat(backup).contains("\"type\":\"end\"");
  }
}
