package dev.tally.config;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a space opens to browsers.
 *
 * @param origins as browsers spell them; none keeps the public routes closed
 * @param jwtSecret with which the site signs its users' tokens; empty for none
 * @param publicRankings whether anyone may list its ids, which can be private addresses
 */
public record Site(
    List<String> origins,
    String jwtSecret,
    boolean anonymousLikes,
    boolean badgeCounts,
    boolean publicRankings,
    Limits limits) {

  private static final Pattern ORIGIN =
      Pattern.compile("([a-z][a-z0-9+.-]*://(?:[a-z0-9_.-]+|\\[[0-9a-f:]+])(?::\\d{1,5})?)/?");
  private static final Pattern DEFAULT_PORT = Pattern.compile("(http://.*):80|(https://.*):443");

  /** RFC 7518 asks as much of an HS256 key: any visitor can test guesses against their token. */
  private static final int MIN_SECRET_CHARS = 32;

  /** What one address may bring to one node. */
  public record Limits(
      int requestsPerMinute, int newIdsPerHour, int viewersPerDay, int tokensPerDay, int liveIds) {
    public static final Limits DEFAULT = read(new Section("", null));

    static Limits read(Section section) {
      Limits limits =
          new Limits(
              section.get("requestsPerMinute", "6000", Limits::limit),
              section.get("newIdsPerHour", "1000", Limits::limit),
              section.get("viewersPerDay", "1000", Limits::limit),
              section.get("tokensPerDay", "200", Limits::limit),
              section.get("liveIds", "2000", Limits::limit));
      section.refuseUnknownKeys();
      return limits;
    }

    private static int limit(String text) {
      return Section.number(text, 0, 1_000_000_000);
    }
  }

  static Site read(Section space) {
    return new Site(
        space.list("origins", Site::origin),
        space.get("jwtSecret", "", Site::secret),
        space.get("anonymousLikes", "true", Section::flag),
        space.get("badgeCounts", "false", Section::flag),
        space.get("publicRankings", "false", Section::flag),
        Limits.read(space.section("limits")));
  }

  private static String origin(String text) {
    Matcher origin = ORIGIN.matcher(text.toLowerCase(Locale.ROOT));
    if (!origin.matches()) {
      throw Section.mustBe(
          "a scheme and an ASCII host, with no path or wildcard, such as https://blog.example",
          text);
    }
    Matcher withPort = DEFAULT_PORT.matcher(origin.group(1));
    return withPort.matches() ? withPort.replaceFirst("$1$2") : origin.group(1);
  }

  private static String secret(String text) {
    if (!text.isEmpty() && text.length() < MIN_SECRET_CHARS) {
      throw new IllegalArgumentException("must be at least " + MIN_SECRET_CHARS + " characters");
    }
    return text;
  }

  @Override
  public String toString() {
    return "Site" + origins;
  }
}
