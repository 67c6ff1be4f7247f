package dev.tally.imports;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.zip.GZIPInputStream;

/** Unpacks by the first bytes, since a pipe has no name. */
public final class Gzip {
  private static final int BUFFER_BYTES = 1 << 16;

  private Gzip() {}

  public static InputStream unpackIfPacked(InputStream bytes) throws IOException {
    InputStream buffered = new BufferedInputStream(bytes, BUFFER_BYTES);
    buffered.mark(2);
    int magic = buffered.read() | buffered.read() << 8;
    buffered.reset();
    if (magic != GZIPInputStream.GZIP_MAGIC) {
      return buffered;
    }
    // Java 17 takes a pause in a pipe for the end of a file with several members.
    InputStream neverIdle =
        new PushbackInputStream(buffered) {
          @Override
          public int available() {
            return 1;
          }
        };
    return new GZIPInputStream(neverIdle, BUFFER_BYTES);
  }
}
