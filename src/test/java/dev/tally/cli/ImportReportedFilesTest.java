package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files in the shapes of public bug reports, which are kept outside the project. */
@EnabledIfEnvironmentVariable(named = "TALLY_IMPORT_SAMPLES", matches = ".+")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ImportReportedFilesTest {
  private final FreshSpaces spaces = new FreshSpaces(21);

  @AfterAll
  void stop() {
    spaces.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          views  | caddy.jsonl           |              | /a 1 by 1
          views  | traefik.jsonl         |              | /a 1 by 1
          views  | w3c.log               |              | /a 1 by 1
          views  | address-with-port.log |              | /a 1 by 1
          views  | forwarded-for.log     |              | /a 3 by 3
          views  | extra-field.log       |              | /human 1 by 1
          views  | duration.log          |              | /a 1 by 1
          views  | not-pages.log         |              | /a 1 by 1
          views  | two-hosts.log         | b.example    | / 1 by 1
          views  | visits.csv            |              | /a 2 by 2
          views  | goatcounter.csv       |              | /a 1 by 1
          views  | umami.csv             |              | /a 1, /topic.php?t=1 1, /topic.php?t=2 1 by 2
          likes  | status.csv            | recipe       | /cake 1, /soup 1
          likes  | unlike.csv            |              | /7 1
          likes  | is-like.jsonl         |              | /7 1
          likes  | deleted-at.csv        |              | /7 1
          likes  | votable.csv           | votable_type | /Comment:7 1, /Post:7 1
          likes  | array.json            |              | /7 2
          counts | waline.json           |              | /a 12, /b 5
          counts | analytics-spanish.csv | Ruta         | /a 12
          counts | totals-row.csv        | Contenu      | /vidA 20, /vidB 10
          """)
  void eachGivesItsRightCount(String subject, String name, String stop, String right) {
    Path file = Path.of(System.getenv("TALLY_IMPORT_SAMPLES"), name);
    assertThat(spaces.counted(subject, file, stop)).isEqualTo(right);
  }
}
