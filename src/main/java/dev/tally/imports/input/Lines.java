package dev.tally.imports.input;

import dev.tally.model.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Splits text into lines. Unlike BufferedReader, it bounds a line and tells whether it ended. */
public final class Lines implements Lookahead.Source<Line> {
  private final Reader reader;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder text = new StringBuilder();
  private int position;
  private int limit;
  private boolean afterReturn;
  private long count;

  public Lines(Reader reader) {
    this.reader = reader;
  }

  public static Reader decode(InputStream bytes, Charset encoding) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new InputStreamReader(
        in,
        (in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : encoding)
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(Line.UNDECODABLE)));
  }

  @Override
  public @Nullable Line next() {
    text.setLength(0);
    while (position < limit || fill()) {
      if (afterReturn) {
        afterReturn = false;
        position += buffer[position] == '\n' ? 1 : 0;
      }
      int start = position;
      while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      if (text.length() <= Line.MAX_CHARS) {
        text.append(buffer, start, position - start);
      }
      if (position < limit) {
        afterReturn = buffer[position++] == '\r';
        return new Line(++count, text.toString(), true);
      }
    }
    return text.isEmpty() ? null : new Line(++count, text.toString(), false);
  }

  private boolean fill() {
    try {
      position = 0;
      limit = reader.read(buffer);
      return limit > 0;
    } catch (IOException e) {
      throw Problem.invalid("the file cannot be read past line " + count + ": " + e.getMessage());
    }
  }
}
