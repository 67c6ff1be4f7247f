package dev.tally.imports;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The usual names of columns. Each column has patterns from the surest down; in them a space stands
 * for an optional break between words.
 */
final class HeaderNames {
  private static final String CONTENT = "content( id)?";
  private static final String PATH =
      "(page |post |article |full page )?(path|url|uri|slug|permalink)|path name|page( location)?"
          + "|page path (and|query).*|landing page.*|request (path|uri|url)|\\d path";
  private static final String THING =
      "(post|item|movie|photo|image|picture|video|article|product|story|track|song|book|board"
          + "|thread|topic|entry|document|media|object|target|tweet|status|likeable)";
  private static final String THING_ID = "(page|" + THING + ") (id|no|key)";
  private static final String OTHER_ID =
      "(?!(user|member|account|customer|profile|viewer|visitor|liker|client|author|owner|session"
          + "|site|event|like|view|row)_).+_id";
  private static final String[] USER = {
    "user( id)?|(liker|viewer)( id)?|uid|liked by",
    "(member|account|customer|profile|visitor)( id| no)?|user (no|key)",
    "user name|client id|user pseudo id|login",
    "session( id)?|e mail"
  };
  private static final String[] TIME = {
    "time( stamp)?|at|ts|when|date time|(liked|viewed|visited) (at|on)"
        + "|(like|view|visit|event) (time( stamp)?|date)|unix( time)?|epoch",
    "(created?|inserted|added|reg)( at| on| time| date)?",
    ".+_(at|on|date|timestamp)"
  };
  private static final String[] VIEWS = {
    "(total |screen )?(page )?views|(page )?view (count|cnt|num)s?|num views",
    "hits?( count)?|pv|read count"
  };
  private static final Pattern UNIT = Pattern.compile("\\([^()]*\\)|(?i:[ _](utc|ms))$");
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}\\p{N}\\p{So}]+");
  private static final Pattern PATH_NAME = pattern(PATH);
  private static final Pattern VIEWS_NAME = pattern(VIEWS[0]);
  private static final int MAX_NAME_CHARS = 100;

  private final Map<Column, List<Pattern>> names = new LinkedHashMap<>();

  HeaderNames(ImportType subject, SpaceRules space) {
    String second = space.urlIds() ? PATH : PATH + "|" + THING_ID;
    // Beside a user, a bare "id" is the row's own.
    String bareId = subject == ImportType.COUNTS ? "id" : CONTENT;
    put(Column.CONTENT, CONTENT, second, THING_ID, THING, bareId, OTHER_ID);
    if (subject == ImportType.COUNTS) {
      put(Column.VIEWS, VIEWS);
      put(Column.LIKES, "(total |num )?likes|likes? (count|cnt|num)s?", "like");
      put(Column.TAGS, "tags?", "categor(y|ies)");
      // Not "created_at": in a table of posts, that is not the day of their views.
      put(Column.DATE, "date|day", "hour|date hour");
      for (String kind : space.kinds()) {
        if (!kind.equals("like")) {
          put(new Column(kind, true), Pattern.quote(words(kind)) + "(s|s? count)?");
        }
      }
      return;
    }
    put(Column.USER, USER);
    put(Column.TIME, TIME);
    put(Column.DATE, "date|day");
    if (subject == ImportType.LIKES) {
      put(Column.KIND, "kind", "reaction");
      put(Column.LIKED, "(is )?liked", "action");
    } else {
      put(Column.IP, "(client |remote )?ip( address)?|remote (addr|host)");
      put(Column.AGENT, "(http )?(user )?agent|ua");
    }
  }

  Set<Column> columns() {
    return names.keySet();
  }

  /** The places in {@code header} that suit {@code column} best; several if they tie. */
  List<Integer> best(Column column, List<String> header) {
    List<String> spelled = header.stream().map(HeaderNames::words).toList();
    List<Integer> places = new ArrayList<>();
    for (Pattern name : names.getOrDefault(column, List.of())) {
      for (int i = 0; i < spelled.size(); i++) {
        if (!spelled.get(i).isEmpty() && name.matcher(spelled.get(i)).matches()) {
          places.add(i);
        }
      }
      if (!places.isEmpty()) {
        break;
      }
    }
    return places;
  }

  /** How many columns {@code cells} would name, were they a header. */
  int recognised(List<String> cells) {
    return (int) columns().stream().filter(column -> !best(column, cells).isEmpty()).count();
  }

  static boolean isPath(String name) {
    return PATH_NAME.matcher(words(name)).matches();
  }

  static boolean isViews(String name) {
    return VIEWS_NAME.matcher(words(name)).matches();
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
