package dev.tally.imports.input;

/** A line without its end. One that has not {@code ended} may still be being written. */
public record Line(long number, String text, boolean ended) {
  public static final int MAX_CHARS = 1 << 20;

  /** Stands for bytes that are not text. Unlike U+FFFD, it can be no part of an id. */
  public static final char UNDECODABLE = 0x1a;

  /** The text, unless the line is too long to have been kept whole. */
  public String whole() {
    if (text.length() > MAX_CHARS) {
      throw new BadLine("longer than 1,048,576 characters", text);
    }
    return text;
  }

  /** Whether it has the look of a comment, or of the fence around a pasted table. */
  public boolean isRemark() {
    return text.startsWith("#") || text.startsWith("//") || text.startsWith("```");
  }
}
