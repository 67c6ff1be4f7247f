package dev.tally.imports.formats;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.tally.config.TrustedProxies;
import dev.tally.imports.input.Line;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The common and combined log formats, with the fields that servers add around them. */
final class CommonLog extends LineTable {
  private static final List<String> FIELDS =
      List.of(
          "host",
          "remote_addr",
          "x_forwarded_for",
          "time_local",
          "request",
          "status",
          "user_agent");
  private static final int MAX_START_CHARS = 400;
  private static final Pattern DURATIONS = Pattern.compile("(?:[\\w.:()-]++ ){1,4}");

  /** Forwarded addresses in quotes, or none. Before a status, it is a request that is missing. */
  private static final Pattern LISTED = Pattern.compile("\"([\\da-fA-F.:, -]*+)\" (?!\\d{3} )");

  private static final Pattern STATUS = Pattern.compile("\" (\\d{3}) (?:\\d++|-)");
  private static final Pattern HOST =
      Pattern.compile("(?i)(?:[a-z\\d-]{1,63}+\\.){1,9}[a-z]{2,24}(?::\\d++)?|[^\\s:]++:\\d++");
  private static final Pattern URL = Pattern.compile("[a-z-]++://\\S*+");
  private static final Splitter BARE = Splitter.onPattern("(?<!,) ").omitEmptyStrings();

  /** Keys whose value is neither the site nor a forwarded address, whatever it looks like. */
  private static final Pattern OTHER_KEY = Pattern.compile("(?i)upstream|refer|server_?(addr|ip)");

  private static final Splitter WORDS = Splitter.on(CharMatcher.anyOf(" ,")).omitEmptyStrings();

  /** Whether lines begin with the host, which is an address when a site was asked for by one. */
  private final boolean hostsFirst;

  private boolean combined;

  CommonLog(Lookahead<Line> lines, Summary summary) {
    super(Shape.LOG, "Access log", lines, summary);
    header().addAll(FIELDS);
    hostsFirst =
        lines.sample(line -> line.text().length()).stream().anyMatch(CommonLog::beginsWithHost);
  }

  private static boolean beginsWithHost(Line line) {
    Fields log = Fields.of(line.text());
    List<String> words = log == null ? List.of() : Splitter.on(' ').splitToList(log.before);
    return words.size() > 3 && isHost(words.get(0)) && !words.get(1).equals("-");
  }

  static boolean reads(Line line) {
    return Fields.of(line.text()) != null;
  }

  @Override
  Cells read(Line line) {
    Fields log = Fields.of(line.whole());
    // A combined line that is cut after its size would pass for a common one.
    if (log == null || (!line.ended() && combined && log.quoted.size() < 2)) {
      throw unreadable(line, "not a log line");
    }
    combined = log.quoted.size() >= 2;
    String agent = agent(log.quoted);
    Origin origin = behind(log, agent, listed(log, before(log)));
    return new Cells(
        line.number(),
        List.of(
            origin.host,
            origin.address,
            origin.forwarded,
            log.time,
            log.request,
            log.status,
            agent),
        true);
  }

  private record Origin(String host, String address, String forwarded) {}

  /** By the words before the time. */
  private Origin before(Fields log) {
    // Nearly every line has a lone address, and splitting it would cost more than the rest.
    int space = log.before.indexOf(' ');
    List<String> words =
        log.before.endsWith(" - -") && space == log.before.length() - 4
            ? List.of(log.before.substring(0, space))
            : WORDS.splitToList(log.before);
    String first = words.get(0);
    // The last two words are the identity and the user.
    List<String> origin = words.subList(0, Math.max(words.size() - 2, 1));
    if (origin.size() == 1) {
      // Some hosting firms write the site in the place of the identity.
      return new Origin(words.size() == 3 && isHost(words.get(1)) ? words.get(1) : "", first, "");
    }
    boolean hostFirst =
        !log.before.startsWith(first + ",")
            && (HOST.matcher(first).matches() || (hostsFirst && isAddress(first)))
            && !origin.get(1).equals("-");
    List<String> rest = origin.subList(hostFirst ? 1 : 0, origin.size());
    List<String> hops = rest.stream().filter(CommonLog::isAddress).toList();
    if (hops.isEmpty()) {
      return new Origin(hostFirst ? first : "", rest.get(0), "");
    }
    return new Origin(
        hostFirst ? first : origin.stream().filter(CommonLog::isHost).findFirst().orElse(""),
        hops.get(hops.size() - 1),
        String.join(",", hops.subList(0, hops.size() - 1)));
  }

  private static Origin listed(Fields log, Origin known) {
    return isAddress(log.listed)
        ? new Origin(known.host, isAddress(known.address) ? known.address : "", log.listed)
        : known;
  }

  /** Fills the gaps in what is {@code known} from the fields after the status. */
  private static Origin behind(Fields log, String agent, Origin known) {
    String host = known.host;
    String forwarded = known.forwarded;
    // Where the agent is not in its place, a field of the server's may stand before it.
    boolean moved = log.quoted.size() > 2 && log.quoted.indexOf(agent) > 1;
    List<String> extras = new ArrayList<>(log.quoted);
    extras.addAll(log.bare);
    for (int i = moved ? 0 : Math.min(2, log.quoted.size()); i < extras.size(); i++) {
      boolean bare = i >= log.quoted.size();
      String key = bare ? extras.get(i).substring(0, extras.get(i).indexOf('=') + 1) : "";
      String extra = extras.get(i).substring(key.length());
      if (!key.isEmpty() && OTHER_KEY.matcher(key).find()) {
        continue;
      }
      if (key.endsWith("host=")) {
        host = host.isEmpty() ? unescape(extra) : host;
      } else if (forwarded.isEmpty()
          && isAddress(extra)
          // A lone address with a port is an upstream's.
          && (extra.contains(",") || !HOST.matcher(extra).matches())) {
        forwarded = extra;
      } else if ((bare || i > 1) && host.isEmpty() && isHost(extra) && extra.indexOf(':') < 0) {
        host = extra;
      }
    }
    return new Origin(host, known.address, forwarded);
  }

  /** The second quoted field, unless another has more of an agent's look. */
  private static String agent(List<String> quoted) {
    String agent = quoted.size() < 2 ? "-" : quoted.get(1);
    if (!agent.startsWith("Mozilla/")) {
      boolean misplaced = quoted.size() < 2 || URL.matcher(agent).matches() || isAddress(agent);
      for (String field : quoted) {
        if (field.startsWith("Mozilla/")
            || (misplaced && !URL.matcher(field).matches() && field.contains("/"))) {
          return unescape(field);
        }
      }
    }
    return unescape(agent);
  }

  static String unescape(String field) {
    return field.equals("-") ? "" : field.replace("\\\"", "\"").replace("\\x22", "\"");
  }

  /** Of a list, the last counts, since the client may write anything before it. */
  static boolean isAddress(String text) {
    return text.length() > 2
        && TrustedProxies.address(text.substring(text.lastIndexOf(',') + 1).strip()) != null;
  }

  private static boolean isHost(String text) {
    return HOST.matcher(text).matches() && !isAddress(text);
  }

  /**
   * {@code before} precedes the time, {@code listed} the request; {@code quoted} and {@code bare}
   * follow it.
   */
  private record Fields(
      String before,
      String listed,
      String time,
      String request,
      String status,
      List<String> quoted,
      List<String> bare) {
    static @Nullable Fields of(String line) {
      Matcher listed = LISTED.matcher(line).region(Math.max(line.indexOf('"'), 0), line.length());
      return listed.lookingAt()
          ? of(line.substring(0, listed.start()) + line.substring(listed.end()), listed.group(1))
          : of(line, "");
    }

    private static @Nullable Fields of(String text, String listed) {
      int request = text.indexOf('"') + 1;
      int timeEnd = text.lastIndexOf("] ", request);
      int time = text.lastIndexOf(" [", timeEnd) + 2;
      if (time < 3 || request > MAX_START_CHARS || timeEnd < time || timeEnd + 2 >= request) {
        return null;
      }
      String before = text.substring(0, time - 2).strip();
      String between = text.substring(timeEnd + 2, request - 1);
      if (before.indexOf(' ') < 0
          || before.startsWith(",")
          || !(between.isEmpty() || DURATIONS.matcher(between).matches())) {
        return null;
      }
      // Old servers do not escape a quote in the request, so it is the status that ends it.
      Matcher status = STATUS.matcher(text);
      int end = quote(text, request);
      while (end >= 0 && !status.region(end, text.length()).lookingAt()) {
        end = quote(text, end + 1);
      }
      if (end < 0) {
        return null;
      }
      List<String> quoted = new ArrayList<>(3);
      List<String> bare = new ArrayList<>();
      int from = status.end();
      int open = quote(text, from);
      for (int close; open >= 0 && (close = quote(text, open + 1)) >= 0; open = quote(text, from)) {
        quoted.add(text.substring(open + 1, close));
        if (open > from + 1) {
          BARE.split(text.substring(from, open)).forEach(bare::add);
        }
        from = close + 1;
      }
      String rest = open < 0 ? text.substring(from).strip() : "";
      if (!rest.isEmpty()) {
        BARE.split(rest).forEach(bare::add);
        // An agent without quotes is one field, however many words it has.
        if (quoted.size() >= 2 && rest.contains("/")) {
          quoted.add(rest);
        }
      }
      return new Fields(
          before,
          listed,
          text.substring(time, timeEnd),
          text.substring(request, end),
          status.group(1),
          quoted,
          bare);
    }

    /** The next quote that is not escaped, or -1. */
    private static int quote(String text, int from) {
      for (int at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
        int slashes = 0;
        while (at - slashes > from && text.charAt(at - slashes - 1) == '\\') {
          slashes++;
        }
        if (slashes % 2 == 0) {
          return at;
        }
      }
      return -1;
    }
  }
}
