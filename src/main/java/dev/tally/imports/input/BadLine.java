package dev.tally.imports.input;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/** Why one line cannot be read. The other lines go in. */
public final class BadLine extends RuntimeException {
  private final String reason;

  /** The summary groups lines by {@code reason}, so only {@code value} may vary. */
  public BadLine(String reason, String value) {
    super(value.isEmpty() ? reason : reason + ": " + quote(value), null, false, false);
    this.reason = reason;
  }

  public static BadLine unfinished(Line line) {
    return new BadLine("the last line is unfinished, and is left for the next import", line.text());
  }

  public static BadLine undecodable(String text) {
    return new BadLine(
        "not in the encoding that was assumed; name the file's with --encoding", text);
  }

  public String reason() {
    return reason;
  }

  /** A file's text, short and safe for a terminal. */
  public static String quote(String value) {
    return '"' + printable(Ascii.truncate(value, 80, "...")) + '"';
  }

  /** One word of a command, to be pasted into a shell. */
  public static String forShell(String word) {
    String shown = CharMatcher.javaIsoControl().and(CharMatcher.isNot('\t')).replaceFrom(word, '?');
    return shown.matches("[\\w=,+./:@-]+") ? shown : "'" + shown.replace("'", "'\\''") + "'";
  }

  public static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, '?');
  }
}
