package dev.tally.imports.input;

import dev.tally.model.Problem;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers as spreadsheets write them. That a count is whole mostly tells the decimal mark.
 */
public final class Numbers {
  private static final int MAX_CHARS = 40;
  private static final Pattern PLAIN = Pattern.compile("\\d{1,18}");
  private static final Pattern NEGATIVE = Pattern.compile("[-−](.+)|\\((.+)\\)|(.+?) ?-");
  private static final Pattern WITH_POINT = pattern(",", "\\.");
  private static final Pattern WITH_COMMA = pattern(".", ",");

  private final @Nullable Character decimal;
  private final boolean someArePlain;

  private Numbers(@Nullable Character decimal, boolean someArePlain) {
    this.decimal = decimal;
    this.someArePlain = someArePlain;
  }

  /** Learns the decimal mark from the counts in {@code sample} that can be read in one way only. */
  public static Numbers of(List<String> sample, @Nullable Character given) {
    int lean = 0;
    for (String text : sample) {
      lean += Boolean.compare(whole(text, '.') != null, whole(text, ',') != null);
    }
    Character learnt = lean == 0 ? null : Character.valueOf(lean > 0 ? '.' : ',');
    return new Numbers(
        given != null ? given : learnt,
        sample.stream().anyMatch(cell -> cell.matches("[-+−(]?\\d++[-)]?")));
  }

  /** A count, which has a sign only if it is {@code signed}, as a counter is. */
  public long count(String text, boolean signed, long line) {
    if (PLAIN.matcher(text).matches()) {
      return Long.parseLong(text);
    }
    Long point = whole(text, decimal == null ? '.' : decimal);
    Long comma = decimal == null ? whole(text, ',') : point;
    Long count =
        point == null || (comma != null && Math.abs(comma) > Math.abs(point)) ? comma : point;
    if (count == null || (!signed && (count < 0 || text.startsWith("+")))) {
      throw new BadLine(signed ? "not a whole number" : "not a whole number of 0 or more", text);
    }
    // A file that writes 7 would not write 35 as 35.000.
    if (point != null && comma != null && !point.equals(comma) && !someArePlain) {
      throw Problem.invalid(
          "line %d: %s may be %d or %d; name the decimal mark with --decimal . or --decimal ,"
              .formatted(line, BadLine.quote(text), point, comma));
    }
    return count;
  }

  /** What a cell can be, by either decimal mark: nothing, one number, or two as 1.000 can. */
  public static List<BigDecimal> readings(String cell) {
    return Stream.of('.', ',')
        .flatMap(mark -> Stream.ofNullable(read(cell, mark)))
        .distinct()
        .toList();
  }

  private static @Nullable Long whole(String cell, char decimal) {
    BigDecimal number = read(cell, decimal);
    try {
      return number == null ? null : number.longValueExact();
    } catch (ArithmeticException e) {
      return null;
    }
  }

  private static @Nullable BigDecimal read(String cell, char decimal) {
    // NFKC turns no-break spaces and full-width digits into the plain ones.
    String text =
        cell.length() > MAX_CHARS ? "" : Normalizer.normalize(cell, Normalizer.Form.NFKC).strip();
    Matcher negative = NEGATIVE.matcher(text);
    String signed = negative.matches() ? negative.replaceFirst("-$1$2$3") : text;
    return (decimal == '.' ? WITH_POINT : WITH_COMMA).matcher(signed).matches()
        ? new BigDecimal(signed.replaceAll("[^-\\deE" + decimal + "]", "").replace(decimal, '.'))
        : null;
  }

  /** Groups have three digits, or two before the last as in India. */
  private static Pattern pattern(String thousands, String decimal) {
    String separator = "[" + thousands + " '’_]";
    return Pattern.compile(
        "([-+] ?)?(\\d+|[1-9]\\d{0,2}(%1$s\\d{2,3})*%1$s\\d{3})(%2$s\\d+)?([eE][-+]?\\d\\d?)?"
            .formatted(separator, decimal));
  }
}
