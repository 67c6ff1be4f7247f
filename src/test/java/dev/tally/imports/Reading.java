package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.SpaceRules;
import dev.tally.imports.input.Summary;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/** What an import of some text sent and reported. Items have single quotes, which read better. */
record Reading(List<String> items, List<String> badLines) {
  static final SpaceRules SEOUL = SpaceRules.plain(ZoneId.of("Asia/Seoul"));

  static Reading of(ImportType subject, String text, String... columns) {
    return of(new Recorder(), subject, text.getBytes(UTF_8), columns);
  }

  static Reading of(Recorder service, ImportType subject, byte[] file, String... columns) {
    List<String> flag = columns.length == 0 ? List.of() : List.of(String.join(",", columns));
    ImportOptions options =
        new ImportOptions(
            subject, flag, List.of(), null, null, null, null, null, UTF_8, null, null, null, false,
            null, null, false, "", "default");
    Summary summary = new Summary(null);
    try (Import reading = new Import(new ByteArrayInputStream(file), options, SEOUL, summary)) {
      reading.sendTo(service, Duration.ofMinutes(1), done -> {});
      return new Reading(List.copyOf(service.applied), summary.badLines());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
