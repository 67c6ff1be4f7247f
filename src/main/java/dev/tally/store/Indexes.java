package dev.tally.store;

import dev.tally.model.Ids;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ordered reads of the store. Each is served by an index. Texts sort by {@link Ids#ORDER}. */
public interface Indexes {
  /** A sum may run this long before the store gives it up. */
  int MAX_SUM_SECONDS = 60;

  /**
   * Subjects above zero on one day or for all time: highest first, ties by id.
   *
   * @param shelf a space's name, or the {@link Table#shelf} of its tags
   */
  Future<List<Rank>> top(String shelf, Measure measure, Period period, int limit);

  /** As {@link #top}, over the ids with a prefix and a span. Its cost grows with their rows. */
  Future<List<Rank>> sum(String shelf, Measure measure, Span span, Prefix prefix, int limit);

  /** The ids after this one that have the prefix. */
  Future<List<String>> prefixed(String shelf, Prefix prefix, String after, int limit);

  /** The id that comes this many places after one, if there are so many. */
  Future<Optional<String>> idAhead(String space, String after, int places);

  /**
   * The most viewed contents whose id or title holds the text in any letter case, from after one id
   * up to and with another.
   */
  Future<List<Row.Count>> matching(String space, String text, String after, String last, int limit);

  /** Those of the contents' days that have rows of their own, both ends included. */
  Future<List<Row.Count>> daysOf(String space, List<String> contents, int from, int to);

  /** The likes in the feed, by arrival: from one, and below another. */
  Future<List<Row.Liked>> listed(String space, long fromArrival, long belowArrival, int limit);

  /** The ids after this one that have the tag. */
  Future<List<String>> tagged(String space, String tag, String after, int limit);

  /** All-time rows, the space's too, by window and id: after this one, up to and with a window. */
  Future<List<Row.Count>> changed(
      String space, long afterWindow, String afterId, long upTo, int limit);

  /** The days that have rows of their own, by content and day, both ends included. */
  Future<List<Row.Count>> days(String space, RowKey.Count from, RowKey.Count to, int limit);

  /** A subject's day rows from one epoch day to another, both included. */
  default Future<List<Row.Count>> days(String space, Subject subject, int from, int to) {
    return days(
        space, RowKey.Count.day(subject, from), RowKey.Count.day(subject, to), Integer.MAX_VALUE);
  }

  /** Likes of one kind below a place, newest first. */
  Future<List<Row.Liked>> likes(
      String space, Side side, String subject, String kind, Place below, int limit);

  /** Some likes of any kind. */
  Future<List<Row.Liked>> anyLikes(String space, Side side, String subject, int limit);

  /** How many likers of each kind the contents from one id to another have, both included. */
  Future<List<Likers>> likers(String space, String first, String last);

  /**
   * A table's rows after this key, or from its start. Contents and days come in their keys' order.
   */
  Future<List<Row>> all(String space, Table table, @Nullable RowKey after, int limit);

  record Rank(String id, long count) {
    public static final Comparator<Rank> ORDER =
        Comparator.comparingLong(Rank::count).reversed().thenComparing(Rank::id, Ids.ORDER);
  }

  record Likers(String content, String kind, long count) {}

  /** Whose likes are meant. */
  enum Side {
    CONTENT,
    USER
  }

  enum Table {
    CONTENTS,
    DAYS,
    LIKES,
    IMPORTS,
    TAGS;

    public static Table of(RowKey key) {
      return key.match(
          count ->
              count.subject() instanceof Subject.Tag ? TAGS : count.isTotal() ? CONTENTS : DAYS,
          pair -> LIKES,
          progress -> IMPORTS);
    }

    /** Its name in the stores. */
    public String storedName() {
      return (this == TAGS ? CONTENTS : this).name().toLowerCase(Locale.ROOT);
    }

    /** The name under which it keeps a space's rows. */
    public String shelf(String space) {
      return this == TAGS ? space + Subject.TAG_SHELF : space;
    }
  }

  /** From one period to another, both included: all time alone, or some days. */
  record Span(Period from, Period to) {
    public static final Span ALL_TIME = new Span(Period.ALL_TIME, Period.ALL_TIME);

    public static Span days(int first, int last) {
      return new Span(Period.day(first), Period.day(last));
    }

    public boolean isAllTime() {
      return equals(ALL_TIME);
    }

    public int firstDay() {
      return from.match(() -> Period.FIRST_DAY, day -> day);
    }

    public int lastDay() {
      return to.match(() -> Period.LAST_DAY, day -> day);
    }

    public Stream<Period> periods() {
      return isAllTime()
          ? Stream.of(from)
          : IntStream.rangeClosed(firstDay(), lastDay()).mapToObj(Period::day);
    }
  }

  /** The empty prefix selects every content. */
  record Prefix(String text) {
    /** The least text above all that have the prefix. */
    public String end() {
      int[] points = text.codePoints().toArray();
      for (int last = points.length - 1; last >= 0; last--) {
        if (points[last] < Character.MAX_CODE_POINT) {
          points[last] = points[last] == 0xd7ff ? 0xe000 : points[last] + 1;
          return new String(points, 0, last + 1);
        }
      }
      return Character.toString(Character.MAX_CODE_POINT).repeat(Ids.MAX_CONTENT_BYTES / 4 + 1);
    }
  }
}
