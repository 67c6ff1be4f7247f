package dev.tally.imports;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of an access log in the common or the combined format.
 *
 * @param agent null in the common format, and in a line that stops before the agent's end
 */
record LogLine(String address, String time, String request, int status, @Nullable String agent) {
  /** Apache's vhost_combined, Debian's default, puts "host:port" first. */
  private static final Pattern START =
      Pattern.compile(
          "\\s*+(?:[^\\s:]++:\\d++ (?=\\S++ \\S++ \\S++ \\[))?(\\S++) \\S++ [^\\[]{1,300}+\\[([^\\]]{1,40}+)\\] \"");

  private static final Pattern STATUS = Pattern.compile("\" (\\d{3}) (?:\\d++|-)");
  private static final List<String> NO_AGENT = List.of("-", "");

  static @Nullable LogLine parse(String text) {
    Matcher start = START.matcher(text);
    if (!start.lookingAt()) {
      return null;
    }
    // Old servers do not escape a quote in the request, so it is the status that ends it.
    Matcher status = STATUS.matcher(text);
    int end = closingQuote(text, start.end());
    while (end >= 0 && !status.region(end, text.length()).lookingAt()) {
      end = closingQuote(text, end + 1);
    }
    if (end < 0) {
      return null;
    }
    return new LogLine(
        start.group(1),
        start.group(2),
        text.substring(start.end(), end),
        Integer.parseInt(status.group(1)),
        agent(text, status.end()));
  }

  private static @Nullable String agent(String text, int from) {
    int referrerEnd = text.startsWith(" \"", from) ? closingQuote(text, from + 2) : -1;
    if (referrerEnd < 0 || !text.startsWith("\" \"", referrerEnd)) {
      return null;
    }
    int end = closingQuote(text, referrerEnd + 3);
    if (end < 0) {
      return null;
    }
    String agent = text.substring(referrerEnd + 3, end);
    return NO_AGENT.contains(agent) ? "" : agent.replace("\\\"", "\"").replace("\\x22", "\"");
  }

  private static int closingQuote(String text, int from) {
    int i = from;
    while (i < text.length() && text.charAt(i) != '"') {
      i += text.charAt(i) == '\\' ? 2 : 1;
    }
    return i < text.length() ? i : -1;
  }
}
