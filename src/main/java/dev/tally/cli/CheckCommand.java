package dev.tally.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.model.Problem;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = {
      "Compares every content's counts with its likers and days.",
      "Lists each mismatch, and exits with 1 if there is any."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ServiceFlags service;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    try (AnswerLines lines = new AnswerLines(service.connect(), "/v1/check", false)) {
      while (lines.next() != null) {
        JsonNode line = lines.last();
        if (line.path("type").asText().equals("mismatch")) {
          out.printf(
              "%s %s: %s%n",
              line.path("space").asText(), line.path("id"), line.path("detail").asText());
        }
      }
      long mismatches = lines.last().path("mismatches").asLong();
      String verdict =
          String.format(
              Locale.ROOT,
              "%,d contents checked, %,d %s",
              lines.last().path("contents").asLong(),
              mismatches,
              mismatches == 1 ? "mismatch" : "mismatches");
      if (mismatches > 0) {
        throw new Problem(409, verdict);
      }
      out.println(verdict + ".");
      return 0;
    }
  }
}
