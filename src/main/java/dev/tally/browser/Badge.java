package dev.tally.browser;

import com.google.common.base.Ascii;
import com.google.common.xml.XmlEscapers;
import dev.tally.model.Problem;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;
import java.util.Set;

/** A small SVG image of a label and a count, or of what is wrong with its URL. */
final class Badge {
  private static final int PADDING = 6;
  private static final int MAX_CHARS = 160;
  private static final String BLUE = "#3b5bdb";
  private static final String RED = "#c92a2a";
  private static final Set<Integer> MISTAKES = Set.of(400, 403, 404);

  private Badge() {}

  static void send(HttpServerResponse response, String label, long count) {
    send(response, svg(label, String.format(Locale.ROOT, "%,d", count), BLUE));
  }

  /** An image proxy passes on only a 200, and a broken image would tell the author nothing. */
  static void sendMistake(RoutingContext routed) {
    if (routed.failure() instanceof Problem problem && MISTAKES.contains(problem.status())) {
      send(routed.response(), svg("Tally", Ascii.truncate(problem.detail(), MAX_CHARS, "…"), RED));
    } else {
      routed.next();
    }
  }

  private static void send(HttpServerResponse response, String svg) {
    response
        .putHeader(HttpHeaders.CONTENT_TYPE, "image/svg+xml; charset=utf-8")
        // Image proxies differ in which of these they obey.
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-store, no-cache, max-age=0, must-revalidate")
        .putHeader(HttpHeaders.EXPIRES, "0")
        .putHeader("Content-Security-Policy", "default-src 'none'")
        .putHeader("Cross-Origin-Resource-Policy", "cross-origin")
        .end(svg);
  }

  private static String svg(String label, String text, String colour) {
    int left = width(label) + 2 * PADDING;
    // Fonts differ between devices, so textLength fits each text to its estimated width.
    return String.format(
        Locale.ROOT,
        """
      <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="20" role="img" aria-label="%2$s: %3$s">\
      <title>%2$s: %3$s</title>\
      <clipPath id="c"><rect width="%1$d" height="20" rx="3"/></clipPath>\
      <g clip-path="url(#c)"><rect width="%1$d" height="20" fill="%9$s"/><rect width="%4$d" height="20" fill="#555"/></g>\
      <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">\
      <text x="%5$d" y="14" textLength="%6$d">%2$s</text>\
      <text x="%7$d" y="14" textLength="%8$d">%3$s</text>\
      </g></svg>
      """,
        left + width(text) + 2 * PADDING,
        XmlEscapers.xmlAttributeEscaper().escape(label),
        XmlEscapers.xmlAttributeEscaper().escape(text),
        left,
        PADDING,
        width(label),
        left + PADDING,
        width(text),
        colour);
  }

  private static int width(String text) {
    return text.codePoints().map(Badge::width).sum();
  }

  /** Pixels, roughly, in Verdana at 11. */
  private static int width(int codePoint) {
    if (codePoint >= 0x1100) {
      return 12; // Hangul, CJK and emoji
    }
    if ("ijlI.,:;!|'".indexOf(codePoint) >= 0) {
      return 3;
    }
    if ("frt -()/".indexOf(codePoint) >= 0) {
      return 4;
    }
    return "mwMW".indexOf(codePoint) >= 0 ? 10 : 7;
  }
}
