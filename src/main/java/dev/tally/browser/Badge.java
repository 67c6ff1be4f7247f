package dev.tally.browser;

import com.google.common.xml.XmlEscapers;
import java.util.Locale;

/** A small SVG image of a label and a count. */
final class Badge {
  private static final int PADDING = 6;

  private Badge() {}

  static String svg(String label, long count) {
    String number = String.format(Locale.ROOT, "%,d", count);
    int left = width(label) + 2 * PADDING;
    // Fonts differ between devices, so textLength fits each text to its estimated width.
    return String.format(
        Locale.ROOT,
        """
      <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="20" role="img" aria-label="%2$s: %3$s">\
      <title>%2$s: %3$s</title>\
      <clipPath id="c"><rect width="%1$d" height="20" rx="3"/></clipPath>\
      <g clip-path="url(#c)"><rect width="%1$d" height="20" fill="#3b5bdb"/><rect width="%4$d" height="20" fill="#555"/></g>\
      <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">\
      <text x="%5$d" y="14" textLength="%6$d">%2$s</text>\
      <text x="%7$d" y="14" textLength="%8$d">%3$s</text>\
      </g></svg>
      """,
        left + width(number) + 2 * PADDING,
        XmlEscapers.xmlAttributeEscaper().escape(label),
        number,
        left,
        PADDING,
        width(label),
        left + PADDING,
        width(number));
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
