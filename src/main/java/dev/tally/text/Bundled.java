package dev.tally.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Text that ships in the jar beside the class that uses it. */
public final class Bundled {
  private Bundled() {}

  public static String text(Class<?> beside, String name) {
    try {
      return Resources.toString(Resources.getResource(beside, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
