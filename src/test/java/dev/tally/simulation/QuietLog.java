package dev.tally.simulation;

import java.io.OutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Silences the nodes, which warn of every fault. */
final class QuietLog implements BeforeEachCallback, AfterEachCallback {
  private final PrintStream log = System.err;

  @Override
  public void beforeEach(ExtensionContext context) {
    System.setErr(new PrintStream(OutputStream.nullOutputStream()));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    System.setErr(log);
  }
}
