package dev.tally.imports.columns;

import com.google.common.base.Splitter;
import dev.tally.text.Bundled;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The headers and cells that the importer knows, by their keys in {@code words.properties}. */
final class Words {
  private static final Pattern REFERENCE = Pattern.compile("<([a-z-]++)>");
  private static final Properties ALL = new Properties();
  private static final Map<String, List<Pattern>> HEADERS = new ConcurrentHashMap<>();

  static {
    try {
      ALL.load(new StringReader(Bundled.text(Words.class, "words.properties")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Words() {}

  /** From the surest down. */
  static List<Pattern> headers(String key) {
    return HEADERS.computeIfAbsent(
        key,
        unused ->
            Splitter.on(';').trimResults().splitToStream(text(key)).map(Words::pattern).toList());
  }

  /** Whether a header, as {@link HeaderNames#words} spells it, is one of these. */
  static boolean is(String key, String words) {
    return headers(key).stream().anyMatch(header -> header.matcher(words).matches());
  }

  static Set<String> cells(String key) {
    return Set.of(text(key).split(" "));
  }

  static Pattern pattern(String header) {
    return Pattern.compile(header.replace(" ", "_?"));
  }

  private static String text(String key) {
    return REFERENCE
        .matcher(Objects.requireNonNull(ALL.getProperty(key), key))
        .replaceAll(other -> Matcher.quoteReplacement(text(other.group(1))));
  }
}
