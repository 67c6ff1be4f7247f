package dev.tally.cli;

import dev.tally.config.ApiKey;
import dev.tally.model.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that every command but {@code serve} has: which service, and with which key. */
final class ServiceFlags {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The running service. Default: TALLY_URL, or else%nhttp://127.0.0.1 with TALLY_PORT (8080).")
  private String url = variable("TALLY_URL", "http://127.0.0.1:" + localPort());

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description =
          "An admin key. Default: TALLY_API_KEY, or the file api-key in TALLY_DATA (./data).")
  private String key = variable("TALLY_API_KEY", "");

  @Option(
      names = "--space",
      paramLabel = "NAME",
      description =
          "The space. Without it, an import goes to default and check takes them all. A backup takes none.")
  private @Nullable String space;

  Service connect() {
    return new Service(url, key.isBlank() ? keptKey() : key.strip(), space);
  }

  /** Ignoring the flag would hand over, or restore, more than was asked for. */
  Service connectForBackup() {
    if (space != null) {
      throw Problem.invalid(
          "--space does not apply: a backup holds every space that its key reaches. For one space, use a key that is limited to it");
    }
    return connect();
  }

  /** Kubernetes may have set the variable to {@code tcp://…}. */
  private static String localPort() {
    String port = variable("TALLY_PORT", "");
    return port.matches("[1-9][0-9]*") ? port : "8080";
  }

  private static String keptKey() {
    Path file = Path.of(variable("TALLY_DATA", "data"), ApiKey.FILE);
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw new Problem(
          401, "no key: pass --key or set TALLY_API_KEY, since " + file + " cannot be read");
    }
  }

  private static String variable(String name, String fallback) {
    String value = System.getenv(name);
    return value == null || value.isEmpty() ? fallback : value;
  }
}
