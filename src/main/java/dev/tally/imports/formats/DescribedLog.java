package dev.tally.imports.formats;

import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import dev.tally.model.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A log that {@code --log-format} describes, in the words of nginx. */
final class DescribedLog extends LineTable {
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w++)\\}|(\\w++))");
  private static final Pattern PIECE = Pattern.compile("'([^']*+)'");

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
      cells.add(CommonLog.unescape(fields.group(i).strip()));
    }
    return new Cells(line.number(), cells, line.ended());
  }
}
