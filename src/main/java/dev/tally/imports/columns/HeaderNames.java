package dev.tally.imports.columns;

import com.google.common.base.CharMatcher;
import dev.tally.config.TrustedProxies;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.formats.Formats;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Numbers;
import dev.tally.imports.input.SpaceRules;
import dev.tally.model.Choice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The usual names of the columns that an import looks for, and what their values must be like. */
final class HeaderNames {
  private static final Pattern UNIT = Pattern.compile("\\([^()]*\\)|(?i:[ _](utc|ms))$");
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}\\p{N}\\p{So}]+");
  private static final int MAX_NAME_CHARS = 100;

  /** What a column's values must mostly be like, whatever it is called. */
  private static final Map<Column, Predicate<String>> VALUES =
      Map.of(
          Column.CONTENT,
          cell -> !Truth.isWord(cell) && !cell.startsWith(Cells.LIST),
          Column.TIME,
          cell -> TableRow.isTimeOfDay(cell) || Times.looksLikeOne(cell),
          Column.DATE,
          Times::looksLikeOne,
          Column.HOST,
          cell -> TrustedProxies.address(cell) == null,
          Column.REQUEST,
          Pattern.compile("[A-Z]++ \\S.*+").asMatchPredicate(),
          Column.METHOD,
          Pattern.compile("(?i)" + Formats.HTTP_METHODS).asMatchPredicate(),
          Column.STATUS,
          Pattern.compile("[1-5]\\d\\d").asMatchPredicate());

  private final Map<Column, List<Pattern>> names = new LinkedHashMap<>();

  HeaderNames(ImportType type, SpaceRules space, @Nullable Choice choice) {
    String paths = space.urlIds() ? "path" : "path-or-thing-id";
    // Beside a user, a bare "id" is the row's own.
    String bareId = type == ImportType.COUNTS ? "id" : "content";
    put(Column.CONTENT, "content", "request-uri", paths, "thing-id", "thing", bareId, "other-id");
    if (type == ImportType.COUNTS) {
      putAll(Column.HOST, Column.VIEWS, Column.LIKES, Column.TAGS);
      put(Column.DATE, "date-of-counts");
      Column.declaredBy(space)
          .forEach(column -> names.put(column, namesOfCount(column).map(Words::pattern).toList()));
      return;
    }
    putAll(Column.USER, Column.TIME, Column.DATE);
    if (choice != null) {
      put(Column.KIND, "kind-of-choice");
      Pattern own = Words.pattern(Pattern.quote(words(choice.name())));
      names.put(
          Column.SCORE, Stream.concat(Stream.of(own), Words.headers("score").stream()).toList());
      put(Column.LIKED, "liked-of-choice");
    } else if (type == ImportType.LIKES) {
      put(Column.KIND, "kind");
      put(Column.LIKED, space.hasVotes() ? "liked-beside-votes" : "liked");
    } else {
      putAll(Column.IP, Column.AGENT, Column.FORWARDED, Column.QUERY, Column.HOST);
      putAll(Column.REQUEST, Column.METHOD, Column.STATUS);
    }
  }

  private static Stream<String> namesOfCount(Column column) {
    String name = words(column.name());
    String quoted = Pattern.quote(name);
    if (column.role() == Column.Role.KIND) {
      return Stream.of(quoted + "(s|s? count)?");
    }
    String singular = Pattern.quote(name.replaceFirst("ies$", "y").replaceFirst("s$", ""));
    return Stream.of(
        quoted, "(total |num )?%1$ss?|(%1$s|%2$s) (count|cnt|num)s?".formatted(quoted, singular));
  }

  Set<Column> columns() {
    return names.keySet();
  }

  /** The places that are best named for {@code column}, of those that fit; several if they tie. */
  List<Integer> best(Column column, List<String> words, Predicate<Integer> fits) {
    for (Pattern name : names.getOrDefault(column, List.of())) {
      List<Integer> places =
          IntStream.range(0, words.size())
              .filter(i -> !words.get(i).isEmpty() && name.matcher(words.get(i)).matches())
              .boxed()
              .filter(fits)
              .toList();
      if (!places.isEmpty()) {
        return places;
      }
    }
    return List.of();
  }

  /** How many columns {@code cells} would name, were they a header. */
  int recognised(List<String> cells) {
    List<String> words = cells.stream().map(HeaderNames::words).toList();
    return (int)
        columns().stream().filter(column -> !best(column, words, i -> true).isEmpty()).count();
  }

  /** What the values of a column that is called {@code words} must be like to be {@code column}. */
  static Predicate<String> values(Column column, String words) {
    if (column.equals(Column.IP) && words.matches("host|client|remote")) {
      return cell -> TrustedProxies.address(cell) != null;
    } else if (column.equals(Column.LIKED) && !words.matches("(is_?)?liked|action")) {
      return cell -> Truth.of(cell) != null;
    } else if (column.role() == Column.Role.COUNTER) {
      // "comments" may as well hold their text.
      return cell -> !Numbers.readings(cell).isEmpty();
    }
    return VALUES.getOrDefault(column, cell -> true);
  }

  /** One spelling for "userId", "USER_ID" and "User Id (text)". A path is never a name. */
  static String words(String name) {
    if (name.length() > MAX_NAME_CHARS || name.startsWith("/")) {
      return "";
    }
    String joined = WORD_BREAK.matcher(UNIT.matcher(name).replaceAll("")).replaceAll("_");
    return CharMatcher.is('_').trimFrom(joined).toLowerCase(Locale.ROOT);
  }

  private void put(Column column, String... keys) {
    names.put(column, Stream.of(keys).flatMap(key -> Words.headers(key).stream()).toList());
  }

  private void putAll(Column... columns) {
    Stream.of(columns).forEach(column -> put(column, column.name()));
  }
}
