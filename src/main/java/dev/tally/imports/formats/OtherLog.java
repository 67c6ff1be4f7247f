package dev.tally.imports.formats;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.tally.config.TrustedProxies;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.Line;
import dev.tally.model.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Stops a log in a format of its own, with a flag if its first lines allow only one reading. */
final class OtherLog {
  private static final int MAX_CHARS = 2000;
  private static final Pattern SIGN = Pattern.compile("\\bGET\\b.{0,200}?/|Mozilla/| HTTP/\\d");
  private static final Pattern PARAMETER = Pattern.compile("\\??[\\w.%-]++=\\S*+");
  private static final Pattern FIELD =
      Pattern.compile("\"[^\"]*+\"|\\d\\d/\\w{3}/[\\d:]++ [-+]\\d{4}|(?:, |[^\\s\"\\[\\]])++");

  /** The fields that matter, by nginx's variable. Each is also a column's name in lower case. */
  private enum Look {
    REQUEST("request", "[A-Z]++ \\S++ HTTP/.*+"),
    METHOD("request_method", Formats.HTTP_METHODS),
    CONTENT("request_uri", "(/|https?://)\\S*+"),
    TIME("time_local", "\\[?(\\d\\d/\\w{3}/|\\d{4}-\\d\\d-\\d\\d[T ]).*+|1\\d{9}(\\.?\\d{3})?"),
    STATUS("status", "20[0-6]|30[1-8]|4[012]\\d|444|499|50[0-4]"),
    FORWARDED("http_x_forwarded_for", CommonLog::isAddress),
    IP("remote_addr", field -> field.length() > 2 && TrustedProxies.address(field) != null),
    AGENT("http_user_agent", "(?!HTTP/)\\p{Alpha}[\\w-]*+/\\d.*+"),
    HOST("host", "([a-z\\d-]++\\.){1,9}[a-z]{2,24}");

    private final String variable;

    @SuppressWarnings("ImmutableEnumChecker") // The tests have no state.
    private final Predicate<String> test;

    Look(String variable, String regex) {
      this(variable, Pattern.compile(regex).asMatchPredicate());
    }

    Look(String variable, Predicate<String> test) {
      this.variable = variable;
      this.test = test;
    }
  }

  private OtherLog() {}

  /** Returns only if the lines are no log. */
  static void refuse(List<Line> sample, Dialect dialect) {
    List<String> all =
        sample.stream().map(line -> line.text().strip()).filter(OtherLog::isShort).toList();
    if (all.stream().noneMatch(SIGN.asPredicate())) {
      return;
    }
    List<List<String>> cells =
        all.stream()
            .map(
                line ->
                    Objects.requireNonNullElse(dialect.delimiter().split(line), List.<String>of()))
            .filter(row -> row.size() == dialect.width())
            .toList();
    if (dialect.width() > 1
        && cells.stream()
            .flatMap(List::stream)
            .anyMatch(Look.STATUS.test.or(Look.METHOD.test).or(Look.CONTENT.test))) {
      String flag =
          meanings(cells, all).entrySet().stream()
              .map(field -> Ascii.toLowerCase(field.getValue().name()) + "=" + (field.getKey() + 1))
              .collect(joining(","));
      throw stop(
          cells,
          flag.isEmpty()
              ? "Say which is which with --columns content=NUMBER, and likewise each of\ntime, status, method, query, request, ip, forwarded, agent, user and host that it has."
              : "To read it so, add: --columns " + flag);
    }
    List<String> alike =
        all.stream().collect(groupingBy(line -> layout(line, Map.of()))).values().stream()
            .max(Comparator.comparingInt(List::size))
            .orElseThrow();
    List<List<String>> rows = alike.stream().map(OtherLog::fields).toList();
    Map<Integer, Look> meanings = meanings(rows, all);
    String layout = layout(alike.get(0), meanings);
    throw stop(
        rows,
        meanings.isEmpty()
            ? "Its layout is: %s\nPass that as --log-format, in single quotes, with $request (or $request_method and $request_uri), $status,\n$time_local, $remote_addr, $http_x_forwarded_for, $http_user_agent and $host in their places; or pass nginx's own log_format.\nAn agent is one variable, however many words it has."
                .formatted(BadLine.printable(layout))
            : "To read it so, add: --log-format " + BadLine.forShell(layout));
  }

  /**
   * Empty unless nearly all lines are rows, no field has a rival, and none that matters is lost.
   */
  private static Map<Integer, Look> meanings(List<List<String>> rows, List<String> lines) {
    Map<Integer, Look> found = new TreeMap<>();
    for (Look look : Look.values()) {
      List<Integer> places = places(rows, look.test);
      if (look == Look.CONTENT) {
        // A referrer is an address too, but is no path, and some lines have none.
        List<Integer> paths = places(rows, field -> field.startsWith("/"));
        places =
            (paths.isEmpty() ? places : paths)
                .stream()
                    .filter(i -> !found.containsValue(Look.REQUEST))
                    .filter(i -> rows.stream().noneMatch(row -> isEmpty(row.get(i))))
                    .toList();
      } else if (look == Look.FORWARDED) {
        // Only a list tells forwarded addresses from the peer's.
        places =
            places.stream()
                .filter(i -> rows.stream().anyMatch(row -> row.get(i).contains(",")))
                .toList();
      }
      places = places.stream().filter(i -> found.get(i) != Look.FORWARDED).toList();
      if (places.size() > 1) {
        return Map.of();
      }
      places.forEach(place -> found.put(place, look));
    }
    boolean request = found.containsValue(Look.REQUEST);
    boolean whole =
        rows.size() * 10 >= lines.size() * 9
            && found.values().containsAll(List.of(Look.TIME, Look.STATUS))
            && (request || found.containsValue(Look.CONTENT))
            && (request || found.containsValue(Look.METHOD) || !has(lines, "GET"))
            && (found.containsValue(Look.AGENT) || !has(lines, "Mozilla/"))
            // Whether a field such as id=7 is the target's query, its look cannot tell.
            && (request || places(rows, PARAMETER.asMatchPredicate()).isEmpty())
            // An agent without quotes has been cut at its first space.
            && rows.stream().noneMatch(row -> row.contains("Mozilla/5.0") && has(lines, "5.0 ("));
    return whole ? found : Map.of();
  }

  /** Where most of the fields that are not empty pass the test. */
  private static List<Integer> places(List<List<String>> rows, Predicate<String> test) {
    return IntStream.range(0, rows.get(0).size())
        .filter(
            i ->
                rows.stream()
                        .map(row -> row.get(i))
                        .mapToInt(field -> isEmpty(field) ? 0 : test.test(field) ? 1 : -1)
                        .sum()
                    > 0)
        .boxed()
        .toList();
  }

  private static List<String> fields(String line) {
    return FIELD.matcher(line).results().map(f -> CharMatcher.is('"').trimFrom(f.group())).toList();
  }

  /** The line with a variable for each field: its meaning's, or its number. */
  private static String layout(String line, Map<Integer, Look> meanings) {
    AtomicInteger count = new AtomicInteger();
    return FIELD
        .matcher(line)
        .replaceAll(
            field -> {
              Look look = meanings.get(count.getAndIncrement());
              String quote = field.group().startsWith("\"") ? "\"" : "";
              String name = look == null ? count.toString() : look.variable;
              if (look == Look.TIME && !field.group().contains("/")) {
                name = field.group().contains(":") ? "time_iso8601" : "msec";
              }
              return quote + "\\$" + name + quote;
            });
  }

  private static Problem stop(List<List<String>> rows, String remedy) {
    StringBuilder text =
        new StringBuilder("this is an access log in a format of its own. Its fields are:");
    for (int i = 0; i < rows.get(0).size(); i++) {
      int place = i;
      List<String> values = rows.stream().map(row -> row.get(place)).toList();
      text.append("\n  %-4d %s".formatted(i + 1, Cells.list(values, 3)));
    }
    return Problem.invalid(text + "\n" + remedy);
  }

  private static boolean has(List<String> lines, String text) {
    return lines.stream().anyMatch(line -> line.contains(text));
  }

  private static boolean isShort(String line) {
    return line.length() < MAX_CHARS;
  }

  private static boolean isEmpty(String field) {
    return field.isEmpty() || field.equals("-");
  }
}
