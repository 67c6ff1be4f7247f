package dev.tally.imports;

import com.google.common.base.CharMatcher;
import dev.tally.imports.ImportOptions.DateOrder;
import dev.tally.model.Problem;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times as databases, logs and spreadsheets write them. */
final class Times {
  private static final Pattern SPELLED =
      Pattern.compile(
          "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
              + "(?<a>\\d{1,4}|[a-z]{3,9})(?<mark>[-/. ]) ?(?<b>\\d{1,2}|[a-z]{3,9})[-/., ] ?"
              + "(?<c>\\d{1,4})\\.?"
              + "(?:(?:[t:]|,? +)(?<hour>\\d{1,2}):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?(?:\\h?(?<half>[ap])m)?"
              + " ?(?<utc>z|utc|gmt)?(?<offset>[-+]\\d\\d?(?::?\\d\\d)?)?(?: utc| \\(.*\\))?)?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern NUMBER =
      Pattern.compile("\\d{1,19}(\\.\\d{1,20})?([eE]\\+?\\d\\d?)?");
  private static final Pattern COMPACT =
      Pattern.compile("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:(\\d\\d)(\\d\\d)(\\d\\d)?)?");

  /** The days from 1989 to 2091, as a spreadsheet numbers them. */
  private static final Pattern SERIAL = Pattern.compile("(3[3-9]|[4-6]\\d)\\d{3}([.,]\\d{1,20})?");

  private static final LocalDateTime SERIAL_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
  static final long FIRST_EPOCH_MILLIS = 100_000_000_000L;
  private static final long YEAR_10000_MILLIS = 253_402_300_800_000L;
  private static final int MAX_CHARS = 100;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final String ISO = "0000-00-00T00:00:00.000";
  private static final int ISO_SECONDS = ISO.indexOf('.');

  private final ZoneId zone;
  private final @Nullable DateOrder order;
  private final boolean serial;
  private String lastText = "";
  private long lastMillis;

  Times(ZoneId zone, @Nullable DateOrder order, boolean serial) {
    this.zone = zone;
    this.order = order;
    this.serial = serial;
  }

  /** Learns from the first rows what one time cannot tell, or refuses if they cannot either. */
  static Times of(List<TableRow> sample, ZoneId zone, @Nullable DateOrder given) {
    List<TableRow> dated = sample.stream().filter(row -> Dialect.isValue(row.moment())).toList();
    boolean serial =
        !dated.isEmpty() && dated.stream().allMatch(row -> SERIAL.matcher(row.moment()).matches());
    return new Times(zone, given == null ? order(dated) : given, serial);
  }

  private static @Nullable DateOrder order(List<TableRow> sample) {
    boolean dayFirst = false;
    boolean monthFirst = false;
    TableRow doubtful = null;
    for (TableRow row : sample) {
      Matcher time = SPELLED.matcher(row.moment());
      if (time.matches() && isTwoNumbersFirst(time)) {
        int a = Integer.parseInt(time.group("a"));
        int b = Integer.parseInt(time.group("b"));
        dayFirst |= b <= 12 && (a > 12 || time.group("mark").equals("."));
        monthFirst |= a <= 12 && b > 12;
        doubtful = doubtful == null && a != b && a <= 12 && b <= 12 ? row : doubtful;
      }
    }
    if (dayFirst != monthFirst) {
      return dayFirst ? DateOrder.DMY : DateOrder.MDY;
    }
    if (doubtful != null) {
      throw Problem.invalid(
          "line %d: %s may have the day or the month first; pass --dates dmy or --dates mdy"
              .formatted(doubtful.line(), BadLine.quote(doubtful.moment())));
    }
    return null;
  }

  long epochMillis(String text) {
    if (text.isEmpty() || !text.equals(lastText)) {
      lastMillis = parse(text);
      lastText = text;
    }
    return lastMillis;
  }

  private long parse(String text) {
    long millis;
    try {
      if (text.length() > MAX_CHARS) {
        throw new DateTimeException("too long");
      }
      millis = parseAnyForm(text.strip());
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw new BadLine("not a time", text);
    }
    if (millis < 0 || millis >= YEAR_10000_MILLIS) {
      throw new BadLine("the time is before 1970 or after 9999", text);
    }
    return millis;
  }

  private long parseAnyForm(String text) {
    // The two commonest forms skip the patterns, which cost more than all the rest of a row.
    if ((text.length() == 10 || text.length() == 13) && DIGIT.matchesAllOf(text)) {
      long number = Long.parseLong(text);
      return number < FIRST_EPOCH_MILLIS ? number * 1000 : number;
    }
    if (isIso(text)) {
      return iso(text);
    }
    if (serial && SERIAL.matcher(text).matches()) {
      long seconds = Math.round(Double.parseDouble(text.replace(',', '.')) * 86_400);
      return millis(SERIAL_ZERO.plusSeconds(seconds), zone);
    }
    if (NUMBER.matcher(text).matches()) {
      Matcher compact = COMPACT.matcher(text);
      return compact.matches() ? compact(compact) : epoch(new BigDecimal(text));
    }
    Matcher time = SPELLED.matcher(text);
    if (!time.matches()) {
      throw new DateTimeException("unknown form");
    }
    String offset = time.group("offset");
    ZoneId stated = offset != null ? ZoneOffset.of(offset) : ZoneOffset.UTC;
    return millis(
        date(time).atTime(clock(time)),
        offset != null || time.group("utc") != null ? stated : zone);
  }

  private static boolean isIso(String text) {
    int length = text.endsWith("Z") ? text.length() - 1 : text.length();
    if (length != ISO_SECONDS && length != ISO.length()) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      char wanted = ISO.charAt(i);
      if (wanted == '0' ? !DIGIT.matches(c) : c != wanted && !(wanted == 'T' && c == ' ')) {
        return false;
      }
    }
    return true;
  }

  private long iso(String text) {
    LocalDateTime time =
        LocalDateTime.of(
            Integer.parseInt(text, 0, 4, 10),
            Integer.parseInt(text, 5, 7, 10),
            Integer.parseInt(text, 8, 10, 10),
            Integer.parseInt(text, 11, 13, 10),
            Integer.parseInt(text, 14, 16, 10),
            Integer.parseInt(text, 17, 19, 10));
    int fraction = text.length() < ISO.length() ? 0 : Integer.parseInt(text, 20, 23, 10);
    return millis(time, text.endsWith("Z") ? ZoneOffset.UTC : zone) + fraction;
  }

  /** Seconds, milliseconds, microseconds or nanoseconds: since 1974, their ranges are apart. */
  private static long epoch(BigDecimal number) {
    long whole = number.toBigInteger().longValueExact();
    if (whole < FIRST_EPOCH_MILLIS) {
      return number.movePointRight(3).longValue();
    }
    while (whole >= FIRST_EPOCH_MILLIS * 1000) {
      whole /= 1000;
    }
    return whole;
  }

  private long compact(Matcher digits) {
    int[] parts = new int[6];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = number(digits.group(i + 1));
    }
    return millis(
        LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]), zone);
  }

  private LocalDate date(Matcher time) {
    String a = time.group("a");
    String b = time.group("b");
    String c = time.group("c");
    if (a.length() == 4 && Character.isDigit(a.charAt(0))) {
      return LocalDate.of(number(a), month(b), number(c));
    }
    boolean monthFirst = Character.isLetter(a.charAt(0));
    if (isTwoNumbersFirst(time)) {
      if (order == null && number(a) != number(b) && Math.max(number(a), number(b)) <= 12) {
        throw new BadLine("the day or the month may be first; pass --dates", time.group());
      }
      monthFirst = order == null ? number(b) > 12 : order == DateOrder.MDY;
    }
    int year = number(c) + (c.length() != 2 ? 0 : number(c) < 70 ? 2000 : 1900);
    return LocalDate.of(year, month(monthFirst ? a : b), number(monthFirst ? b : a));
  }

  private static LocalTime clock(Matcher time) {
    int hour = number(time.group("hour"));
    String half = time.group("half");
    if (half != null) {
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    String fraction = time.group("fraction");
    int nanos = fraction == null ? 0 : number((fraction + "00000000").substring(0, 9));
    return LocalTime.of(hour, number(time.group("minute")), number(time.group("second")), nanos);
  }

  private static boolean isTwoNumbersFirst(Matcher time) {
    return time.group("a").length() <= 2 && time.group("b").length() <= 2;
  }

  private static int month(String text) {
    if (Character.isLetter(text.charAt(0))) {
      String name = text.toUpperCase(Locale.ROOT);
      for (Month month : Month.values()) {
        if (month.name().startsWith(name)) {
          return month.getValue();
        }
      }
    }
    return number(text);
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static long millis(LocalDateTime time, ZoneId zone) {
    return time.atZone(zone).toInstant().toEpochMilli();
  }

  /** The day in {@code space}. A date that has no time of day is that day in every zone. */
  LocalDate day(String text, ZoneId space) {
    boolean dateOnly = text.indexOf(':') < 0 && (serial || text.length() <= 8 || !isNumber(text));
    return LocalDate.ofInstant(Instant.ofEpochMilli(epochMillis(text)), dateOnly ? zone : space);
  }

  private static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }
}
