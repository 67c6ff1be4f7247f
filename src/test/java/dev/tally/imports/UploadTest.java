package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.imports.input.ImportType;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UploadTest {
  private final Recorder service = new Recorder();

  @Test
  void snapshotsOfAGrowingLogInAnyPiecesApplyEachLineOnceThoughAnswersAreLost() {
    Random random = new Random(5);
    StringBuilder log = new StringBuilder();
    for (int i = 0; i < 24_000; i++) {
      log.append(
          "h - - [31/Jan/2026:10:00:00 +0000] \"GET /%d HTTP/1.1\" 200 1 \"-\" \"a\"\n"
              .formatted(i));
    }
    service.fails = () -> random.nextInt(4) == 0;
    int early = 500 + random.nextInt(500);
    send(log.substring(0, early));
    for (int end = early; end < log.length(); end += random.nextInt(log.length() / 2)) {
      send(log.substring(0, end));
    }
    send(log.toString());
    send(log.substring(0, early));

    assertThat(service.applied).isEqualTo(Reading.of(ImportType.VIEWS, log.toString()).items());
    assertThat(service.applied).hasSize(24_000);
  }

  @Test
  void batchesThatAreAlikeAreAllApplied() {
    send("path\n" + "/a\n".repeat(25_000));
    assertThat(service.applied).hasSize(25_000);
  }

  @Test
  void aRowThatWasCutInItsLastCellCountsOnce() {
    send("path\n/a\n/lo");
    send("path\n/a\n/long\n/b\n");
    send("path\n/a\n/long\n/b");
    assertThat(contents()).isEqualTo("/a /lo /b");
  }

  @Test
  void filesThatDifferOnlyInAnUnendedLastRowAreDifferentFiles() {
    send("path\n/a\n/b");
    assertThatThrownBy(() -> send("path\n/a\n/c")).hasMessageContaining("would count twice");
    send("path\n/a\n/b\n");
    assertThat(contents()).isEqualTo("/a /b");
  }

  private void send(String text) {
    Reading.of(service, ImportType.VIEWS, text.getBytes(UTF_8));
  }

  private String contents() {
    return String.join(" ", service.applied)
        .replaceAll("\\{'type':'view','content':'|','at':0}", "");
  }
}
