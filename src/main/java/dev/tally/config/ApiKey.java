package dev.tally.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;

public record ApiKey(String key, Scope scope, Reach reach) {
  public static final String FILE = "api-key";

  /** The admin key in a data folder, made at the first start. Only its owner can read it. */
  public static ApiKey keptIn(Path folder) throws IOException {
    Path file = folder.resolve(FILE);
    if (!Files.exists(file) || Files.readString(file).isBlank()) {
      byte[] random = new byte[24];
      new SecureRandom().nextBytes(random);
      // A temporary file is made with mode 0600, and the move leaves no half-written key.
      Path draft =
          Files.writeString(
              Files.createTempFile(folder, FILE, null), HexFormat.of().formatHex(random) + "\n");
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return new ApiKey(Files.readString(file).strip(), Scope.ADMIN, Reach.ALL);
  }

  @Override
  public String toString() {
    return "a key of scope " + scope;
  }
}
