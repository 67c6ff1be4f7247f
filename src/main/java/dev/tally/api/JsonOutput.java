package dev.tally.api;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SequenceWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes one answer after another with the same generator, since making one costs as much as a
 * small answer does. One thread uses it.
 */
final class JsonOutput {
  /** After a larger answer it starts afresh, and so gives the memory back. */
  private static final int MAX_KEPT_BYTES = 16 << 10;

  private final ObjectWriter writer;
  private ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private @Nullable SequenceWriter open;

  JsonOutput(ObjectMapper mapper) {
    writer = mapper.writer().withRootValueSeparator("");
  }

  byte[] write(Object answer) {
    SequenceWriter sequence = open;
    // One that fails halfway is not used again.
    open = null;
    try {
      if (sequence == null) {
        bytes = new ByteArrayOutputStream(256);
        sequence = writer.writeValues(bytes);
      }
      sequence.write(answer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] json = bytes.toByteArray();
    bytes.reset();
    if (json.length <= MAX_KEPT_BYTES) {
      open = sequence;
    } else {
      bytes = new ByteArrayOutputStream();
    }
    return json;
  }
}
