package dev.tally.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.imports.Gzip;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.zip.ZipException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "backup",
    description = "Restores what export wrote, in every space, into an empty store of either mode.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ImportBackup implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ServiceFlags service;

  @Parameters(paramLabel = "FILE", description = "The backup, gzipped or not; - is standard input.")
  private Path file;

  @Override
  public Integer call() throws IOException {
    JsonNode answer;
    try (Meter bytes = Meter.open(file, true)) {
      Service target = service.connectForBackup();
      // A wrong key or address is told at once, and not after the whole file has been sent.
      target.ping();
      answer = target.upload("/v1/restore", Gzip.unpackIfPacked(bytes));
    } catch (EOFException | ZipException e) {
      throw new IOException(file + " is damaged or cut short, and the restore is not complete", e);
    }
    String counts =
        answer.properties().stream()
            .filter(field -> field.getValue().isNumber())
            .map(field -> ", " + field.getKey() + ": " + field.getValue())
            .collect(Collectors.joining());
    spec.commandLine().getOut().println("Restored " + file + counts + ".");
    return 0;
  }
}
