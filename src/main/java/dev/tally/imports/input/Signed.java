package dev.tally.imports.input;

import java.text.Normalizer;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number's text apart from its sign, which spreadsheets may write as (1) or 1-. */
public record Signed(boolean negative, String digits) {
  private static final Pattern NEGATIVE = Pattern.compile("[-−](.++)|\\((.+)\\)|.+-");

  public static Signed of(String cell) {
    String text = Normalizer.normalize(cell, Normalizer.Form.NFKC).strip();
    Matcher negative = NEGATIVE.matcher(text);
    if (!negative.matches()) {
      return new Signed(false, text.startsWith("+") ? text.substring(1) : text);
    }
    String other =
        Objects.requireNonNullElse(negative.group(2), text.substring(0, text.length() - 1));
    return new Signed(true, Objects.requireNonNullElse(negative.group(1), other));
  }
}
