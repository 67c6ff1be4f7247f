package dev.tally.config;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One mapping of the settings. It names what is wrong, and notices keys that nobody asked for. */
final class Section {
  private static final Pattern DURATION_PART = Pattern.compile("\\G(\\d{1,9})(ms|s|m|h|d)");

  private final String path;
  private final JsonObject values;
  private final Set<String> known = new TreeSet<>();

  Section(String path, @Nullable Object value) {
    this.path = path;
    if (value != null && !(value instanceof JsonObject)) {
      throw new IllegalArgumentException(path + " must be a mapping of keys to values");
    }
    values = value == null ? new JsonObject() : (JsonObject) value;
  }

  /** The parser throws {@link IllegalArgumentException} with what the value must be. */
  <T> T get(String key, String fallback, Function<String, T> parser) {
    return parse(name(key), text(name(key), raw(key), fallback), parser);
  }

  <T> T get(Setting setting, Function<String, T> parser) {
    return parse(
        setting.label(), text(setting.label(), raw(setting.key()), setting.fallback()), parser);
  }

  /** A list, or one value that stands for a list of itself. */
  <T> List<T> list(String key, Function<String, T> parser) {
    return items(key).stream()
        .map(item -> parse(name(key), text(name(key), item, ""), parser))
        .toList();
  }

  /** A list, or text with commas between the items. */
  <T> List<T> list(Setting setting, Function<String, T> parser) {
    Object value = raw(setting.key());
    List<?> items =
        value == null || value.equals("") ? List.of(setting.fallback()) : items(setting.key());
    return items.stream()
        .flatMap(
            item ->
                Splitter.on(',')
                    .trimResults()
                    .omitEmptyStrings()
                    .splitToStream(text(setting.label(), item, "")))
        .map(item -> parse(setting.label(), item, parser))
        .toList();
  }

  Section section(String key) {
    return new Section(name(key), raw(key));
  }

  List<Section> sections(String key) {
    List<?> items = items(key);
    return IntStream.range(0, items.size())
        .mapToObj(i -> new Section(name(key) + "[" + i + "]", items.get(i)))
        .toList();
  }

  boolean has(String key) {
    return raw(key) != null;
  }

  boolean isMapping(String key) {
    return raw(key) instanceof JsonObject;
  }

  Set<String> keys() {
    return values.fieldNames();
  }

  String name(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  void refuseUnknownKeys() {
    for (String key : keys()) {
      if (!known.contains(key)) {
        throw new IllegalArgumentException(
            name(key) + " is not a setting; known here: " + String.join(", ", known));
      }
    }
  }

  private @Nullable Object raw(String key) {
    known.add(key);
    return values.getValue(key);
  }

  private List<?> items(String key) {
    Object value = raw(key);
    return value == null
        ? List.of()
        : value instanceof JsonArray array ? array.stream().toList() : List.of(value);
  }

  private static String text(String name, @Nullable Object value, String fallback) {
    if (value instanceof JsonObject || value instanceof JsonArray) {
      throw new IllegalArgumentException(name + " must be a single value");
    }
    return value == null ? fallback : value.toString();
  }

  static <T> T parse(String name, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + " " + e.getMessage(), e);
    }
  }

  static IllegalArgumentException mustBe(String what, String text) {
    return new IllegalArgumentException("must be " + what + ", not \"" + text + "\"");
  }

  static boolean flag(String text) {
    if (!text.equals("true") && !text.equals("false")) {
      throw mustBe("true or false", text);
    }
    return text.equals("true");
  }

  static int number(String text, int min, int max) {
    Integer number = Ints.tryParse(text);
    if (number == null || number < min || number > max) {
      throw mustBe("a whole number from " + min + " to " + max, text);
    }
    return number;
  }

  static <E extends Enum<E>> E choice(Class<E> type, String text) {
    List<String> names =
        Stream.of(type.getEnumConstants())
            .map(value -> value.name().toLowerCase(Locale.ROOT))
            .toList();
    if (!names.contains(text)) {
      throw mustBe("one of " + String.join(", ", names), text);
    }
    return Enum.valueOf(type, text.toUpperCase(Locale.ROOT));
  }

  /** Such as 500ms, 2s or 1h30m. */
  static Optional<Duration> duration(String text) {
    Duration sum = Duration.ZERO;
    int end = 0;
    for (Matcher part = DURATION_PART.matcher(text); part.find(); end = part.end()) {
      long amount = Long.parseLong(part.group(1));
      sum =
          switch (part.group(2)) {
            case "ms" -> sum.plusMillis(amount);
            case "s" -> sum.plusSeconds(amount);
            case "m" -> sum.plusMinutes(amount);
            case "h" -> sum.plusHours(amount);
            default -> sum.plusDays(amount);
          };
    }
    return text.equals("0") || (end > 0 && end == text.length())
        ? Optional.of(sum)
        : Optional.empty();
  }
}
