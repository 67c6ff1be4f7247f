package dev.tally.imports.formats;

import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import dev.tally.model.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A log that {@code --log-format} describes, in the words of nginx. */
final class DescribedLog extends LineTable {
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w++)\\}|(\\w++))");
  private static final Pattern PIECE = Pattern.compile("'([^']*+)'");
  private static final Pattern FIELD =
      Pattern.compile(
          "(?<=\")[^\" ][^\"]*+(?=\")|\\d\\d/\\w{3}/[\\d:]++ [-+]\\d{4}|[^\\s\"\\[\\]|]++");

  /** What a field looks like, by its variable. The first that fits and is still free is taken. */
  private static final List<Map.Entry<String, String>> LOOKS =
      List.of(
          Map.entry("request", "[A-Z]++ \\S++ HTTP/.*+"),
          Map.entry("request_method", "GET|POST|HEAD"),
          Map.entry("request_uri", "/\\S*+"),
          Map.entry("time_local", "\\d\\d/\\w{3}/.*+"),
          Map.entry("time_iso8601", "\\d{4}-\\d\\d-\\d\\dT.*+"),
          Map.entry("status", "[1-5]\\d\\d"),
          // Two colons alone would let a time of day pass for an address.
          Map.entry("remote_addr", "(\\d++\\.){3}\\d++(:\\d++)?|(?=.*::|([^:]*+:){7})[\\da-f:]++"),
          Map.entry("http_user_agent", "[\\w-]++/\\d.*\\(.*|Mozilla/.*+|curl/.*+"),
          Map.entry("host", "([a-z\\d-]++\\.){1,9}[a-z]{2,24}"));

  private final Pattern pattern;

  DescribedLog(String format, Lookahead<Line> lines, Summary summary) {
    super(Shape.LOG, "Access log", lines, summary);
    StringBuilder regex = new StringBuilder("\\s*+");
    String text =
        format.strip().startsWith("log_format")
            ? PIECE
                .matcher(format)
                .results()
                .map(piece -> piece.group(1))
                .collect(Collectors.joining())
            : format.strip();
    Matcher variable = VARIABLE.matcher(text);
    int from = 0;
    while (variable.find()) {
      String name = Objects.requireNonNullElse(variable.group(1), variable.group(2));
      regex.append(Pattern.quote(text.substring(from, variable.start())));
      from = variable.end();
      regex
          .append('(')
          .append(value(name, from < text.length() ? text.charAt(from) : '\n'))
          .append(')');
      header().add(name);
    }
    if (header().isEmpty()) {
      throw Problem.invalid(
          "--log-format has no variable such as $request; put it in single quotes, or the shell takes them out");
    }
    pattern = Pattern.compile(regex + Pattern.quote(text.substring(from)));
  }

  /** A value runs up to the format's next character, but for the few that may hold it. */
  private static String value(String name, char next) {
    String other = "[^\\x{%x}]".formatted((int) next);
    return switch (next == ' ' ? name : String.valueOf(next)) {
      case "\"" -> "(?:[^\"\\\\]++|\\\\.)*+";
      case "time_local" -> "\\S++ \\S++";
      case "request" -> "\\S++ \\S++ \\S++";
      case "http_user_agent" -> ".{0,1000}?";
      default -> next == ' ' ? "(?:, |\\S)*+" : other + "*+";
    };
  }

  /** A format that fits {@code line}, to offer. */
  static String formatOf(String line) {
    Set<String> taken = new HashSet<>();
    return FIELD
        .matcher(line.strip())
        .replaceAll(
            field ->
                "\\$"
                    + LOOKS.stream()
                        .filter(look -> field.group().matches(look.getValue()))
                        .map(Map.Entry::getKey)
                        .filter(name -> !taken.contains(name))
                        .findFirst()
                        .filter(taken::add)
                        .orElse("other"));
  }

  @Override
  @Nullable Cells read(Line line) {
    Matcher fields = pattern.matcher(line.whole());
    if (!fields.lookingAt()) {
      if (line.isRemark()) {
        return null;
      }
      throw unreadable(line, "not as --log-format describes");
    }
    List<String> cells = new ArrayList<>(fields.groupCount());
    for (int i = 1; i <= fields.groupCount(); i++) {
      cells.add(CommonLog.unescape(fields.group(i)));
    }
    return new Cells(line.number(), cells, line.ended());
  }
}
