package dev.tally.imports.columns;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions.DateOrder;
import dev.tally.model.Problem;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times as databases, logs and spreadsheets write them. */
public final class Times {
  private static final String MONTH = "[MMMM][MMM]['t']";

  /** The first three are cases of the others, but the commonest, and several times as fast. */
  private static final List<DateTimeFormatter> FORMS =
      List.of(
          DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss xx", Locale.ENGLISH),
          DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT),
          DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss[.SSS][XXX]", Locale.ROOT),
          form("uuuu", "M", "d"),
          form("uuuu", MONTH, "d"),
          form("d", MONTH, "year"),
          form(MONTH, "d", "year"));

  private static final Map<DateOrder, DateTimeFormatter> NUMERIC =
      Map.of(DateOrder.DMY, form("d", "M", "year"), DateOrder.MDY, form("M", "d", "year"));
  private static final Pattern DOTTED = Pattern.compile("\\D*+\\d\\d?\\.");
  private static final Pattern COMMA_FRACTION = Pattern.compile("(?<=:\\d\\d:\\d\\d),");
  private static final Pattern SECONDS =
      Pattern.compile("(?:[\\d-]{10}[T ]|\\d\\d/\\w{3}/\\d{4}:)\\d\\d:\\d\\d:(\\d\\d)");
  private static final Pattern NUMBER =
      Pattern.compile("\\d{1,19}(\\.\\d{1,20})?([eE]\\+?\\d\\d?)?");
  private static final Pattern COMPACT = Pattern.compile("(19|20)\\d{6}(\\d{4}|\\d{6})?");
  private static final DateTimeFormatter DIGITS =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmss").withResolverStyle(ResolverStyle.STRICT);

  /** The days from 1989 to 2091, as a spreadsheet numbers them. */
  private static final Pattern SERIAL = Pattern.compile("(3[3-9]|[4-6]\\d)\\d{3}([.,]\\d{1,20})?");

  private static final LocalDateTime SERIAL_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
  public static final long FIRST_EPOCH_MILLIS = 100_000_000_000L;
  private static final long YEAR_10000_MILLIS = 253_402_300_800_000L;
  private static final int MAX_CHARS = 100;
  private static final CharMatcher BRACKETS = CharMatcher.anyOf("[]");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private final ZoneId zone;
  private final @Nullable DateOrder order;
  private final boolean serial;
  private String lastText = "";
  private long lastMillis;
  private int secondsAt;

  public Times(ZoneId zone, @Nullable DateOrder order, boolean serial) {
    this.zone = zone;
    this.order = order;
    this.serial = serial;
  }

  /** Learns from the first rows what one time cannot tell, or refuses if they cannot either. */
  public static Times of(List<TableRow> sample, ZoneId zone, @Nullable DateOrder given) {
    List<TableRow> dated = sample.stream().filter(row -> Cells.isValue(row.moment())).toList();
    boolean serial =
        !dated.isEmpty() && dated.stream().allMatch(row -> SERIAL.matcher(row.moment()).matches());
    return new Times(zone, given == null ? order(dated) : given, serial);
  }

  private static @Nullable DateOrder order(List<TableRow> sample) {
    Set<DateOrder> shown = EnumSet.noneOf(DateOrder.class);
    TableRow doubtful = null;
    for (TableRow row : sample) {
      Map<DateOrder, Long> readings = readings(row.moment(), null, ZoneOffset.UTC);
      if (readings.size() == 1) {
        shown.addAll(readings.keySet());
      } else if (!readings.isEmpty() && DOTTED.matcher(row.moment()).lookingAt()) {
        shown.add(DateOrder.DMY);
      }
      doubtful = doubtful == null && Set.copyOf(readings.values()).size() > 1 ? row : doubtful;
    }
    if (shown.size() != 1 && doubtful != null) {
      throw Problem.invalid(
          "line %d: %s may have the day or the month first; pass --dates dmy or --dates mdy"
              .formatted(doubtful.line(), BadLine.quote(doubtful.moment())));
    }
    return shown.size() == 1 ? shown.iterator().next() : null;
  }

  /** What a time such as 01/02/2026 is in the given order, or in each that it fits. */
  private static Map<DateOrder, Long> readings(
      String text, @Nullable DateOrder given, ZoneId zone) {
    Map<DateOrder, Long> readings = new EnumMap<>(DateOrder.class);
    NUMERIC.forEach(
        (order, form) -> {
          Long millis = given == null || given == order ? read(text, form, zone) : null;
          if (millis != null) {
            readings.put(order, millis);
          }
        });
    return readings;
  }

  public long epochMillis(String text) {
    if (text.isEmpty() || !text.equals(lastText)) {
      int second = secondOf(text);
      lastMillis = second < 0 ? parse(text) : lastMillis + 1000L * (second - secondOf(lastText));
      lastText = text;
    }
    return lastMillis;
  }

  /**
   * The second of a time that differs from the last in nothing else, as most in a log do; or -1.
   */
  private int secondOf(String text) {
    return secondsAt > 0
            && text.length() == lastText.length()
            && text.regionMatches(0, lastText, 0, secondsAt)
            && text.regionMatches(
                secondsAt + 2, lastText, secondsAt + 2, text.length() - secondsAt - 2)
            && text.charAt(secondsAt) >= '0'
            && text.charAt(secondsAt) <= '5'
            && DIGIT.matches(text.charAt(secondsAt + 1))
        ? Integer.parseInt(text, secondsAt, secondsAt + 2, 10)
        : -1;
  }

  private long parse(String text) {
    long millis;
    try {
      if (text.length() > MAX_CHARS) {
        throw new DateTimeException("too long");
      }
      millis = parseAnyForm(BRACKETS.trimFrom(text.strip()));
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw new BadLine("not a time", text);
    }
    if (millis < 0 || millis >= YEAR_10000_MILLIS) {
      throw new BadLine("the time is before 1970 or after 9999", text);
    }
    Matcher seconds = SECONDS.matcher(text);
    secondsAt = seconds.lookingAt() ? seconds.start(1) : 0;
    return millis;
  }

  private long parseAnyForm(String text) {
    if ((text.length() == 10 || text.length() == 13) && DIGIT.matchesAllOf(text)) {
      long number = Long.parseLong(text);
      return number < FIRST_EPOCH_MILLIS ? number * 1000 : number;
    }
    if (serial && SERIAL.matcher(text).matches()) {
      long seconds = Math.round(Double.parseDouble(text.replace(',', '.')) * 86_400);
      return millis(SERIAL_ZERO.plusSeconds(seconds), zone);
    }
    if (text.indexOf(':') < 0 && isNumber(text)) {
      return COMPACT.matcher(text).matches()
          ? millis(LocalDateTime.parse(Strings.padEnd(text, 14, '0'), DIGITS), zone)
          : epoch(new BigDecimal(text));
    }
    for (DateTimeFormatter form : FORMS) {
      Long millis = read(text, form, zone);
      if (millis != null) {
        return millis;
      }
    }
    Set<Long> readings = Set.copyOf(readings(text, order, zone).values());
    if (readings.size() > 1) {
      throw new BadLine("the day or the month may be first; pass --dates", text);
    }
    return readings.stream().findAny().orElseThrow(() -> new DateTimeException("unknown form"));
  }

  /** A date of these parts, with a weekday, a time of day and a zone if there are any. */
  private static DateTimeFormatter form(String... parts) {
    var form =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern("[EEEE][EEE][,][ ]");
    for (String part : parts) {
      if (part.equals("year")) {
        form.appendValueReduced(ChronoField.YEAR, 2, 4, 1970);
      } else {
        form.appendPattern(part);
      }
      form.appendPattern("[-][/][.][,][ ]");
    }
    return form.appendPattern("[['T'][:][ ]H:mm[:ss")
        .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
        .appendPattern("][ ][\u202f][a][ ][['GMT']['UTC']")
        .parseLenient()
        .appendOffset("+H", "Z")
        .appendPattern("][ ][")
        .appendOffset("+HH", "UTC")
        .appendPattern("][")
        .appendOffset("+HH", "GMT")
        .toFormatter(Locale.ENGLISH);
  }

  /** Null if the text is no time of this form. Resolving it by the formatter is far slower. */
  private static @Nullable Long read(String cell, DateTimeFormatter form, ZoneId zone) {
    String text = cell.indexOf(',') < 0 ? cell : COMMA_FRACTION.matcher(cell).replaceFirst(".");
    ParsePosition end = new ParsePosition(0);
    try {
      TemporalAccessor fields = form.parseUnresolved(text, end);
      // JavaScript names the zone in brackets, after its offset.
      if (fields == null
          || !(end.getIndex() == text.length() || text.startsWith("(", end.getIndex()))) {
        return null;
      }
      int hour = field(fields, HOUR_OF_DAY);
      return millis(
          LocalDateTime.of(
              field(fields, ChronoField.YEAR),
              field(fields, MONTH_OF_YEAR),
              field(fields, ChronoField.DAY_OF_MONTH),
              fields.isSupported(AMPM_OF_DAY) ? hour % 12 + 12 * field(fields, AMPM_OF_DAY) : hour,
              field(fields, ChronoField.MINUTE_OF_HOUR),
              field(fields, ChronoField.SECOND_OF_MINUTE),
              field(fields, ChronoField.NANO_OF_SECOND)),
          fields.isSupported(OFFSET_SECONDS)
              ? ZoneOffset.ofTotalSeconds(field(fields, OFFSET_SECONDS))
              : zone);
    } catch (DateTimeException | ArithmeticException noSuchDay) {
      return null;
    }
  }

  private static int field(TemporalAccessor fields, ChronoField field) {
    return fields.isSupported(field) ? Math.toIntExact(fields.getLong(field)) : 0;
  }

  /** Whether a cell has the look of a time, and not of a count or a duration. */
  public static boolean looksLikeOne(String cell) {
    if (isNumber(cell)
        && !SERIAL.matcher(cell).matches()
        && Double.parseDouble(cell) < 19_700_101) {
      return false;
    }
    return Arrays.stream(DateOrder.values())
        .anyMatch(order -> new Times(ZoneOffset.UTC, order, true).reads(cell));
  }

  public boolean reads(String text) {
    try {
      return epochMillis(text) >= 0;
    } catch (BadLine notATime) {
      return false;
    }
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

  private static long millis(LocalDateTime time, ZoneId zone) {
    return time.atZone(zone).toInstant().toEpochMilli();
  }

  /** The day in {@code space}. A date that has no time of day is that day in every zone. */
  public LocalDate day(String text, ZoneId space) {
    boolean dateOnly = text.indexOf(':') < 0 && (serial || text.length() <= 8 || !isNumber(text));
    return LocalDate.ofInstant(Instant.ofEpochMilli(epochMillis(text)), dateOnly ? zone : space);
  }

  private static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }
}
