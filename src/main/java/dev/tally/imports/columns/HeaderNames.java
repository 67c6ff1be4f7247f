package dev.tally.imports.columns;

import com.google.common.base.CharMatcher;
import dev.tally.config.TrustedProxies;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Signed;
import dev.tally.imports.input.SpaceRules;
import dev.tally.model.Choice;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The usual names of columns. Each column has patterns from the surest down; in them a space stands
 * for an optional break between words.
 */
final class HeaderNames {
  private static final String CONTENT = "content( id)?";
  private static final String PATH =
      "(page |post |article |full page )?(path|url|uri|slug|permalink)|path name|page( location)?"
          + "|page path (and|query).*|landing page.*|\\d path|url path|cs uri( stem)?|req url|(http |client )?request (request )?(path|url)";
  private static final String THING =
      "(post|item|movie|photo|image|picture|video|article|product|story|track|song|book|board"
          + "|thread|topic|entry|document|media|object|target|tweet|likeable|votable)";
  private static final String THING_ID = "(page|status|" + THING + ") (id|no|key)";
  private static final String OTHER_ID =
      "(?!(user|member|account|customer|profile|viewer|visitor|liker|client|author|owner|session"
          + "|site|website|event|like|view|visit|row|voter|request|trace|.*type)_).+_id";
  private static final String[] USER = {
    "user( id)?|(liker|viewer|voter)( id)?|uid|liked by",
    "(member|account|customer|profile|visitor)( id| no)?|user (no|key)",
    "user name|client id|user pseudo id|login",
    "session( id)?|e mail"
  };
  private static final String[] TIME = {
    "time( stamp)?|at|ts|when|date time|(liked|viewed|visited) (at|on)"
        + "|(like|view|visit|event) (time( stamp)?|date)|unix( time)?|epoch",
    "time iso8601",
    "time local|msec|start (utc|local|time)",
    "(created?|inserted|added|reg)( at| on| time| date)?",
    "(?!delet|remov|unlik|cancel|discard|expir).+_(at|on|date|timestamp)"
  };
  private static final String[] VIEWS = {
    "(total |screen )?(page )?views|(page )?view (count|cnt|num)s?|num views",
    "hits?( count)?|pv|read count",
    "vistas|visualizaciones|vues|aufrufe|visualizações|visualizzazioni|weergaven|просмотры|조회수|表示回数|浏览次数"
  };
  private static final String LIKES =
      "(total |num )?likes|likes? (count|cnt|num)s?"
          + "|me gusta|j aime|gefällt mir( angaben)?|curtidas|mi piace|лайки|좋아요|いいね|点赞数";
  private static final String[] IP = {
    "request client ip|client host|c ip",
    "(client |remote )?ip( address)?|remote (addr|host)",
    ".+_remote (ip|addr|address)|(client|remote)( addr| address)?",
    "host"
  };
  private static final String[] HOST = {
    "x host header",
    "(request |client request |cs )?host( name)?|domain|vhost",
    "http host",
    "server name"
  };
  private static final Pattern NUMBER = Pattern.compile("[\\d.,'’\\h]++([eE]\\+?\\d++)?");
  private static final Pattern UNIT = Pattern.compile("\\([^()]*\\)|(?i:[ _](utc|ms))$");
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}\\p{N}\\p{So}]+");
  private static final Pattern PATH_NAME = pattern(PATH + "|(client )?request uri");
  private static final Pattern SURE_CONTENT = pattern(CONTENT + "|" + THING_ID);
  private static final Pattern VIEWER_NAME =
      pattern(String.join("|", USER) + "|" + String.join("|", IP[0], IP[1]));
  private static final Pattern COUNT_NAME = pattern(String.join("|", VIEWS[0], VIEWS[2], LIKES));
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
          Pattern.compile("(?i)GET|POST|HEAD|PUT|DELETE|OPTIONS|PATCH").asMatchPredicate(),
          Column.STATUS,
          Pattern.compile("[1-5]\\d\\d").asMatchPredicate());

  private final Map<Column, List<Pattern>> names = new LinkedHashMap<>();

  HeaderNames(ImportType subject, SpaceRules space, @Nullable Choice choice) {
    String second = space.urlIds() ? PATH : PATH + "|" + THING_ID;
    // Beside a user, a bare "id" is the row's own.
    String bareId = subject == ImportType.COUNTS ? "id" : CONTENT;
    put(
        Column.CONTENT,
        CONTENT,
        "(client )?request uri",
        second,
        THING_ID,
        THING,
        bareId,
        OTHER_ID);
    if (subject == ImportType.COUNTS) {
      put(Column.HOST, HOST);
      put(Column.VIEWS, VIEWS);
      put(Column.LIKES, LIKES, "like");
      put(Column.TAGS, "tags?", "categor(y|ies)");
      // Not "created_at": in a table of posts, that is not the day of their views.
      put(Column.DATE, "date|day", "hour|date hour");
      Column.declaredBy(space).forEach(column -> put(column, namesOfCount(column)));
      return;
    }
    put(Column.USER, USER);
    put(Column.TIME, TIME);
    put(Column.DATE, "date|day", "date local");
    if (choice != null) {
      put(Column.KIND, "kind");
      // A flag comes before a weight, which beside it is the same for up and down.
      put(
          Column.SCORE,
          Pattern.quote(words(choice.name())),
          "score|rating|vote|stars?",
          "vote (flag|type)|is (like|up( vote)?)",
          "(user|vote|rating|review|star) (score|rating|value|direction)|value|direction|dir|reaction",
          "(vote )?weight");
      put(Column.LIKED, "(is )?active");
    } else if (subject == ImportType.LIKES) {
      put(Column.KIND, "kind", "reaction");
      put(
          Column.LIKED,
          "(is )?liked",
          "action",
          space.hasVotes() ? "(is )?active" : "(is )?(like|upvote|active)|vote flag");
    } else {
      put(Column.IP, IP);
      put(Column.AGENT, "(http )?(user )?agent|ua", ".+_user agent( original)?");
      put(Column.FORWARDED, "(.+_)?(forwarded for|xff)");
      put(Column.QUERY, "(url|uri|cs uri) query|query string|args");
      put(Column.HOST, HOST);
      put(Column.REQUEST, "request( line)?");
      put(Column.METHOD, "(.+_)?method|verb");
      put(
          Column.STATUS,
          "(downstream |sc |http |(edge )?response )?status( code)?",
          ".+_status( code)?|code|response");
    }
  }

  private static String[] namesOfCount(Column column) {
    String name = words(column.name());
    String quoted = Pattern.quote(name);
    if (column.role() == Column.Role.KIND) {
      return new String[] {quoted + "(s|s? count)?"};
    }
    String singular = Pattern.quote(name.replaceFirst("ies$", "y").replaceFirst("s$", ""));
    return new String[] {
      quoted, "(total |num )?%1$ss?|(%1$s|%2$s) (count|cnt|num)s?".formatted(quoted, singular)
    };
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
      return cell -> isNumber(Signed.of(cell).digits());
    }
    return VALUES.getOrDefault(column, cell -> true);
  }

  static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  static boolean isPath(String name) {
    return PATH_NAME.matcher(words(name)).matches();
  }

  /** Whether a name only hints at the content, so that a column of paths would be a better one. */
  static boolean isWeak(String name) {
    return !isPath(name) && !SURE_CONTENT.matcher(words(name)).matches();
  }

  static boolean isViewer(String name) {
    return VIEWER_NAME.matcher(words(name)).matches();
  }

  static boolean isCount(String name) {
    return COUNT_NAME.matcher(words(name)).matches();
  }

  /** One spelling for "userId", "USER_ID" and "User Id (text)". A path is never a name. */
  static String words(String name) {
    if (name.length() > MAX_NAME_CHARS || name.startsWith("/")) {
      return "";
    }
    String joined = WORD_BREAK.matcher(UNIT.matcher(name).replaceAll("")).replaceAll("_");
    return CharMatcher.is('_').trimFrom(joined).toLowerCase(Locale.ROOT);
  }

  private void put(Column column, String... patterns) {
    names.put(column, Arrays.stream(patterns).map(HeaderNames::pattern).toList());
  }

  private static Pattern pattern(String names) {
    return Pattern.compile(names.replace(" ", "_?"));
  }
}
