package dev.tally.model;

import dev.tally.text.PageIds;
import java.util.Comparator;
import java.util.regex.Pattern;

/**
 * What text may name a content, a user and the like. Each check names the field that it refuses.
 */
public final class Ids {
  public static final int MAX_CONTENT_BYTES = 1024;
  public static final int MAX_USER_BYTES = 256;

  /**
   * Begins the id of a browser's anonymous liker. A control character, so no site's user has it.
   */
  public static final String ANONYMOUS = "\u001f";

  /** What a browser holds for that liker: the rest of the id, and a signature. */
  public static final Pattern ANONYMOUS_TOKEN = Pattern.compile("anon\\.([\\w-]{22})\\.[\\w-]{22}");

  /** The order of UTF-8 bytes, which both stores use. UTF-16 order differs for emoji. */
  public static final Comparator<String> ORDER = Ids::compareCodePoints;

  /** Before normalising, a URL may carry a host, tracking parameters and three bytes per escape. */
  private static final int MAX_URL_BYTES = 8192;

  private Ids() {}

  public static String content(Space space, String field, String id) {
    String normal =
        space.urlIds() ? PageIds.normalise(text(field, id, MAX_URL_BYTES), space.params()) : id;
    return text(field, normal, MAX_CONTENT_BYTES);
  }

  /** The start of some ids. It keeps a last slash, so that /posts/ does not match /postscript. */
  public static String prefix(Space space, String field, String prefix) {
    if (!space.urlIds() || !prefix.endsWith("/")) {
      return content(space, field, prefix);
    }
    String longer = content(space, field, prefix + "x");
    return longer.endsWith("/x") ? longer.substring(0, longer.length() - 1) : longer;
  }

  public static String user(String field, String id) {
    return text(field, id, MAX_USER_BYTES);
  }

  /** Returns the text if it is 1 to {@code maxBytes} bytes of UTF-8 without control characters. */
  public static String text(String field, String text, int maxBytes) {
    int bytes = 0;
    for (int i = 0; i < text.length() && bytes <= maxBytes; i++) {
      char c = text.charAt(i);
      if (c >= ' ' && c < 0x7f) {
        bytes++;
      } else if (Character.isISOControl(c)) {
        throw Problem.invalid(field + " must not hold control characters");
      } else if (!Character.isSurrogate(c)) {
        bytes += c < 0x800 ? 2 : 3;
      } else if (++i < text.length() && Character.isSurrogatePair(c, text.charAt(i))) {
        bytes += 4;
      } else {
        throw Problem.invalid(field + " must be valid Unicode");
      }
    }
    if (bytes == 0 || bytes > maxBytes) {
      throw Problem.invalid(field + " must be 1 to " + maxBytes + " bytes of UTF-8");
    }
    return text;
  }

  private static int compareCodePoints(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return a.length() - b.length();
  }
}
