package dev.tally.imports;

import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.Signed;
import dev.tally.model.Problem;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads counts. They are whole, which mostly tells a decimal mark from a thousands separator. */
final class Numbers {
  private static final long UNREADABLE = -1;
  private static final int MAX_CHARS = 40;
  private static final Pattern PLAIN = Pattern.compile("\\d{1,18}");
  private static final Pattern WITH_POINT = pattern(",", "\\.");
  private static final Pattern WITH_COMMA = pattern(".", ",");

  private final @Nullable Character decimal;
  private final boolean someArePlain;

  private Numbers(@Nullable Character decimal, boolean someArePlain) {
    this.decimal = decimal;
    this.someArePlain = someArePlain;
  }

  /** Learns the decimal mark from the counts in {@code sample} that can be read in one way only. */
  static Numbers of(List<String> sample, @Nullable Character given) {
    int lean = 0;
    for (String text : sample) {
      lean += Boolean.compare(read(text, '.') != UNREADABLE, read(text, ',') != UNREADABLE);
    }
    Character learnt = lean == 0 ? null : Character.valueOf(lean > 0 ? '.' : ',');
    return new Numbers(
        given != null ? given : learnt, sample.stream().anyMatch(PLAIN.asMatchPredicate()));
  }

  long count(String text, long line) {
    long count = magnitude(text, line);
    if (count == UNREADABLE) {
      throw new BadLine("not a whole number of 0 or more", text);
    }
    return count;
  }

  /** A counter's value, which may be below zero. */
  long signed(String text, long line) {
    Signed number = Signed.of(text);
    long count = magnitude(number.digits(), line);
    if (count == UNREADABLE) {
      throw new BadLine("not a whole number", text);
    }
    return number.negative() ? -count : count;
  }

  private long magnitude(String text, long line) {
    if (PLAIN.matcher(text).matches()) {
      return Long.parseLong(text);
    }
    return decimal != null ? read(text, decimal) : readEitherWay(text, line);
  }

  private long readEitherWay(String text, long line) {
    long point = read(text, '.');
    long comma = read(text, ',');
    // A file that writes 7 would not write 35 as 35.000.
    if (point != comma && point != UNREADABLE && comma != UNREADABLE && !someArePlain) {
      throw Problem.invalid(
          "line %d: %s may be %d or %d; name the decimal mark with --decimal . or --decimal ,"
              .formatted(line, BadLine.quote(text), point, comma));
    }
    return Math.max(point, comma);
  }

  private static long read(String text, char decimal) {
    if (text.length() > MAX_CHARS) {
      return UNREADABLE;
    }
    // NFKC turns no-break spaces and full-width digits into the plain ones.
    String plain = Normalizer.normalize(text, Normalizer.Form.NFKC).strip();
    if (!(decimal == '.' ? WITH_POINT : WITH_COMMA).matcher(plain).matches()) {
      return UNREADABLE;
    }
    try {
      String digits = plain.replaceAll("[^\\deE" + decimal + "]", "").replace(decimal, '.');
      return new BigDecimal(digits).longValueExact();
    } catch (ArithmeticException e) {
      return UNREADABLE;
    }
  }

  /** Groups have three digits, or two before the last as in India. */
  private static Pattern pattern(String thousands, String decimal) {
    String separator = "[" + thousands + " '’_]";
    return Pattern.compile(
        "(\\d+|[1-9]\\d{0,2}(%1$s\\d{2,3})*%1$s\\d{3})(%2$s\\d+)?([eE]\\+?\\d\\d?)?"
            .formatted(separator, decimal));
  }
}
