package dev.tally.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The rule of {@code ids: url}: every spelling of a page is one id.
 *
 * <p>Decoding comes first and never yields a delimiter or a bare percent sign, and the result
 * starts with exactly one slash. That is why normalising twice changes nothing.
 */
public final class PageIds {
  private static final Pattern ORIGIN = Pattern.compile("(?:[A-Za-z][A-Za-z0-9+.-]*+:)?//[^/?]*+");
  private static final String INDEX = "/index.html";
  private static final String KEPT_ESCAPED = "/?#%&=";
  private static final Set<String> TRACKERS =
      Set.of("fbclid", "gclid", "msclkid", "igshid", "mc_cid", "mc_eid");
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  /**
   * Kept escapes, so that an accent cannot join the F of {@code %2F}; and more combining marks in a
   * row than Unicode's stream-safe 30, which no language needs and NFC sorts in quadratic time.
   */
  private static final Pattern OUTSIDE_NFC = Pattern.compile("%..|\\p{M}{31,}+");

  private PageIds() {}

  /** The page's id: a path that starts with a slash, and its sorted parameters if any are left. */
  public static String normalise(String id) {
    if (isPlainPath(id)) {
      return id;
    }
    int fragment = id.indexOf('#');
    String url = decode(fragment < 0 ? id : id.substring(0, fragment));
    Matcher origin = ORIGIN.matcher(url);
    int start = origin.lookingAt() ? origin.end() : 0;
    int mark = url.indexOf('?', start);
    if (mark < 0) {
      return path(url.substring(start));
    }
    String path = path(url.substring(start, mark));
    String query = query(url.substring(mark + 1));
    return query.isEmpty() ? path : path + '?' + query;
  }

  private static boolean isPlainPath(String id) {
    if (!id.startsWith("/") || id.startsWith("//") || id.endsWith("/") || id.endsWith(INDEX)) {
      return false;
    }
    for (int i = 1; i < id.length(); i++) {
      char c = id.charAt(i);
      if (c == '%' || c == '?' || c == '#' || !isUntouchedByNfc(c)) {
        return false;
      }
    }
    return true;
  }

  private static String path(String text) {
    String path = '/' + CharMatcher.is('/').trimLeadingFrom(compose(text));
    int end = path.length();
    while (end > 0) {
      if (path.charAt(end - 1) == '/') {
        end--;
      } else if (path.startsWith(INDEX, end - INDEX.length())) {
        end -= INDEX.length();
      } else {
        return path.substring(0, end);
      }
    }
    return "/";
  }

  private static String query(String text) {
    return Splitter.on('&')
        .omitEmptyStrings()
        .splitToStream(compose(text))
        .filter(parameter -> !isTracker(parameter))
        .sorted()
        .collect(Collectors.joining("&"));
  }

  private static boolean isTracker(String parameter) {
    int equals = parameter.indexOf('=');
    return parameter.startsWith("utm_")
        || TRACKERS.contains(equals < 0 ? parameter : parameter.substring(0, equals));
  }

  /** Decodes what is safe to decode. A percent sign that starts no escape becomes {@code %25}. */
  private static String decode(String text) {
    StringBuilder out = new StringBuilder(text.length());
    int i = 0;
    while (i < text.length()) {
      int lead = escapedByte(text, i);
      if (lead < 0) {
        char c = text.charAt(i++);
        out.append(c);
        if (c == '%') {
          out.append("25");
        }
        continue;
      }
      int length = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
      int character = escapedCharacter(text, i, length);
      if (character < 0
          || Character.isISOControl(character)
          || KEPT_ESCAPED.indexOf(character) >= 0) {
        out.append('%').append(HEX.toHexDigits((byte) lead));
        i += 3;
      } else {
        out.appendCodePoint(character);
        i += 3 * length;
      }
    }
    return out.toString();
  }

  /** The character that {@code length} escapes spell in UTF-8, or -1. */
  private static int escapedCharacter(String text, int start, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      // A missing escape reads as 0xFF, which is never well formed.
      bytes[i] = (byte) escapedByte(text, start + 3 * i);
    }
    return Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8).codePointAt(0) : -1;
  }

  private static int escapedByte(String text, int at) {
    boolean escape =
        at + 2 < text.length()
            && text.charAt(at) == '%'
            && HexFormat.isHexDigit(text.charAt(at + 1))
            && HexFormat.isHexDigit(text.charAt(at + 2));
    return escape ? HexFormat.fromHexDigits(text, at + 1, at + 3) : -1;
  }

  private static String compose(String decoded) {
    if (decoded.chars().allMatch(PageIds::isUntouchedByNfc)) {
      return decoded;
    }
    StringBuilder out = new StringBuilder(decoded.length());
    Matcher kept = OUTSIDE_NFC.matcher(decoded);
    int from = 0;
    while (kept.find()) {
      out.append(nfc(decoded.substring(from, kept.start()))).append(kept.group());
      from = kept.end();
    }
    return out.append(nfc(decoded.substring(from))).toString();
  }

  private static String nfc(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** Everything below the first combining mark, and Hangul syllables. */
  private static boolean isUntouchedByNfc(int c) {
    return c < 0x300 || (c >= 0xAC00 && c <= 0xD7A3);
  }
}
