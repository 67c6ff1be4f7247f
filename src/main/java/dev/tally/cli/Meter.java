package dev.tally.cli;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** A stream that shows on a terminal how much of it has been read. */
final class Meter extends ProxyInputStream {
  private static final long UNKNOWN = -1;
  private static final int KIB = 1024;

  private final @Nullable ProgressBar bar;

  private Meter(InputStream in, long size, boolean shown) {
    super(in);
    bar =
        shown && onTerminal()
            ? new ProgressBarBuilder()
                .setInitialMax(size)
                .setUnit(" KiB", KIB)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(250)
                .continuousUpdate()
                .clearDisplayOnFinish()
                .build()
            : null;
  }

  /** Java 22 to 24 have a console without a terminal, unless this property says otherwise. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean onTerminal() {
    System.getProperties().putIfAbsent("jdk.console", "java.base");
    return System.console() != null;
  }

  static Meter of(InputStream in, boolean shown) {
    return new Meter(in, UNKNOWN, shown);
  }

  /** Opens a file, or standard input for "-". */
  static Meter open(Path file, boolean shown) throws IOException {
    if (file.toString().equals("-")) {
      return of(System.in, shown);
    }
    try {
      long size = Files.isRegularFile(file) ? Files.size(file) : UNKNOWN;
      return new Meter(new FileInputStream(file.toFile()), size, shown);
    } catch (FileNotFoundException e) {
      throw new IOException("cannot read " + e.getMessage(), e);
    }
  }

  void sent(long items) {
    if (bar != null) {
      bar.setExtraMessage(String.format(Locale.ROOT, "%,d sent", items));
    }
  }

  @Override
  protected void afterRead(int bytes) {
    if (bar != null && bytes > 0) {
      bar.stepBy(bytes);
    }
  }

  @Override
  public void close() throws IOException {
    if (bar != null) {
      bar.close();
    }
    super.close();
  }
}
