package dev.tally.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  /**
   * Kept escapes, so that an accent cannot join the F of {@code %2F}; and more combining marks in a
   * row than Unicode's stream-safe 30, which no language needs and NFC sorts in quadratic time.
   */
  private static final Pattern OUTSIDE_NFC = Pattern.compile("%..|\\p{M}{31,}+");

  private PageIds() {}

  /** The page's id in a space that names no {@code params}. */
  public static String normalise(String id) {
    return normalise(id, null);
  }

  /**
   * The page's id: a path that starts with a slash, its sorted parameters, and its hash route.
   *
   * @param params the only parameters to keep; null keeps all of a page's but the trackers
   */
  public static String normalise(String id, @Nullable List<String> params) {
    if (isPlainPath(id)) {
      return id;
    }
    String url = decode(id);
    String page = page(before('#', url), params);
    return page + route(before('#', after('#', url)), params == null ? List.of() : params);
  }

  /** A stored id less the trackers that {@code params} does not name, and otherwise as it is. */
  public static String withoutTrackers(String storedId, @Nullable List<String> params) {
    String page = before('#', storedId);
    String query =
        query(
            after('?', page),
            name -> !Trackers.matches(name) || (params != null && params.contains(name)));
    return before('?', page) + query + storedId.substring(page.length());
  }

  private static String page(String url, @Nullable List<String> params) {
    Matcher origin = ORIGIN.matcher(url);
    String target = compose(origin.lookingAt() ? url.substring(origin.end()) : url);
    String path = trimEnd('/' + CharMatcher.is('/').trimLeadingFrom(before('?', target)));
    Predicate<String> kept = params == null ? name -> !Trackers.matches(name) : params::contains;
    return (path.isEmpty() ? "/" : path) + query(after('?', target), kept);
  }

  /** Empty for an anchor, and for the route at which an app starts. */
  private static String route(String fragment, List<String> params) {
    if (!fragment.startsWith("/") && !fragment.startsWith("!")) {
      return "";
    }
    String target = compose(fragment);
    String path = trimEnd(before('?', target));
    String query = query(after('?', target), params::contains);
    if (path.length() > 1) {
      return '#' + path + query;
    }
    return query.isEmpty() ? "" : "#" + fragment.charAt(0) + query;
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

  /** Without trailing slashes and index pages. */
  private static String trimEnd(String path) {
    int end = path.length();
    while (true) {
      if (path.startsWith("/", end - 1)) {
        end--;
      } else if (path.startsWith(INDEX, end - INDEX.length())) {
        end -= INDEX.length();
      } else {
        return path.substring(0, end);
      }
    }
  }

  /** Sorted, and with its question mark unless no parameter is kept. */
  private static String query(String text, Predicate<String> kept) {
    if (text.isEmpty()) {
      return "";
    }
    String query =
        Splitter.on('&')
            .omitEmptyStrings()
            .splitToStream(text)
            .filter(parameter -> kept.test(before('=', parameter)))
            .sorted()
            .collect(Collectors.joining("&"));
    return query.isEmpty() ? "" : '?' + query;
  }

  private static String before(char mark, String text) {
    int at = text.indexOf(mark);
    return at < 0 ? text : text.substring(0, at);
  }

  private static String after(char mark, String text) {
    int at = text.indexOf(mark);
    return at < 0 ? "" : text.substring(at + 1);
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
