package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.model.Problem;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;

/** An answer of JSON lines. Its status came before the work, so only its last line proves it. */
final class AnswerLines implements Closeable {
  private final BufferedReader reader;
  private String last = "";

  AnswerLines(Service service, String path, boolean metered) {
    reader =
        new BufferedReader(new InputStreamReader(Meter.of(service.download(path), metered), UTF_8));
  }

  /** The next line, or null once the answer has ended well. */
  @Nullable String next() {
    try {
      String line = reader.readLine();
      if (line != null) {
        last = line;
        return line;
      }
    } catch (IOException e) {
      throw brokenOff(String.valueOf(e.getMessage()));
    }
    if (!last().path("type").asText().equals("end")) {
      throw brokenOff("its last line is missing");
    }
    return null;
  }

  JsonNode last() {
    return Service.parse(last);
  }

  private Problem brokenOff(String why) {
    JsonNode line = last();
    boolean explained = line.path("type").asText().equals("error");
    return Problem.unavailable(
        "the service's answer broke off: " + (explained ? line.path("detail").asText(why) : why));
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
