package dev.tally.api;

import dev.tally.counter.Task;
import dev.tally.model.Counts;
import dev.tally.model.Ids;
import dev.tally.model.Place;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.query.Changes;
import dev.tally.query.Days;
import dev.tally.query.LikeLists;
import dev.tally.query.Rankings;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** Lists, rankings, days and changes. */
final class Queries {
  private static final int MAX_DAYS = 3660;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** Epoch days, both included. */
  private record Period(int from, int to) {}

  private Queries() {}

  static Task<Answer.Likers> likers(Input input) {
    Task<LikeLists.Page> likes = likes(input, Indexes.Side.CONTENT, input.content());
    return counters ->
        likes
            .run(counters)
            .map(
                page ->
                    new Answer.Likers(
                        page.likes().stream()
                            .map(like -> new Answer.Liker(like.user(), since(like)))
                            .toList(),
                        Cursors.write(page.next()),
                        Answers.onlyTrue(page.stale())));
  }

  static Task<Answer.Likes> likes(Input input) {
    Task<LikeLists.Page> likes = likes(input, Indexes.Side.USER, input.requiredUser());
    return counters ->
        likes
            .run(counters)
            .map(
                page ->
                    new Answer.Likes(
                        page.likes().stream()
                            .map(like -> new Answer.LikedContent(like.content(), since(like)))
                            .toList(),
                        Cursors.write(page.next()),
                        Answers.onlyTrue(page.stale())));
  }

  private static Task<LikeLists.Page> likes(Input input, Indexes.Side side, String subject) {
    String kind = input.kind();
    Place below = Cursors.place(input.fields());
    int limit = input.limit();
    return counters ->
        new LikeLists(counters.of(input.space()), side, subject, kind).page(below, limit);
  }

  private static String since(Row.Liked like) {
    return TIME.format(Instant.ofEpochMilli(like.place().since()));
  }

  static Task<Answer.Days> days(Input input, String content) {
    Period period = dates(input);
    Space space = input.space();
    return counters ->
        Days.of(counters.of(space), content, period.from(), period.to())
            .map(
                days ->
                    new Answer.Days(
                        IntStream.range(0, days.size())
                            .mapToObj(i -> day(space, period.from() + i, days.get(i)))
                            .toList()));
  }

  private static Answer.Day day(Space space, int day, Counts counts) {
    return new Answer.Day(
        LocalDate.ofEpochDay(day).toString(),
        counts.views(),
        counts.visitors(),
        counts.likes(),
        Answers.kinds(space, counts, null));
  }

  private static Period dates(Input input) {
    int to = input.day("to", input.today());
    int from = input.day("from", Math.max(Indexes.FIRST_DAY, to - 29));
    if (from > to || to - from >= MAX_DAYS) {
      throw Problem.invalid(
          "from must not be after to, and they must span at most " + MAX_DAYS + " days");
    }
    return new Period(from, to);
  }

  static Task<Answer.Top> top(Input input) {
    Period period = period(input);
    String tag = input.fields().filledText("tag");
    Rankings.Query query =
        new Rankings.Query(
            measure(input),
            period.from(),
            period.to(),
            tag == null ? null : Input.tag("tag", tag),
            prefix(input));
    int offset = (int) input.fields().number("offset", 0, 0, Rankings.PLACES);
    int end = Math.min(Rankings.PLACES, offset + input.limit());
    return counters ->
        input
            .api()
            .rankings()
            .top(counters.of(input.space()), query, end)
            .map(
                ranks ->
                    new Answer.Top(
                        ranks.stream()
                            .limit(end)
                            .skip(offset)
                            .map(rank -> new Answer.Ranked(rank.id(), rank.count()))
                            .toList()));
  }

  private static String measure(Input input) {
    String by = Objects.requireNonNullElse(input.fields().filledText("by"), Counts.LIKES);
    if (by.equals(Counts.VIEWS) || by.equals(Counts.LIKES)) {
      return by;
    }
    String kind = input.space().kind("by, unless it is views or likes,", by);
    return kind.equals(Counts.LIKE) ? Counts.LIKES : kind;
  }

  private static Period period(Input input) {
    String period = input.fields().filledText("period");
    if (input.fields().filledText("from") != null || input.fields().filledText("to") != null) {
      if (period != null) {
        throw Problem.invalid("period must not be given together with from or to");
      }
      return dates(input);
    }
    int today = input.today();
    return switch (Objects.requireNonNullElse(period, "all")) {
      case "all" -> new Period(RowKey.Count.ALL_TIME, RowKey.Count.ALL_TIME);
      case "today" -> new Period(today, today);
      case "7d" -> new Period(today - 6, today);
      case "30d" -> new Period(today - 29, today);
      default -> throw Problem.invalid("period must be all, today, 7d or 30d");
    };
  }

  private static String prefix(Input input) {
    String prefix = input.fields().text("prefix");
    return prefix == null ? "" : Ids.prefix(input.space(), "prefix", prefix);
  }

  static Task<Answer.Changes> changes(Input input) {
    Changes.Cursor cursor = Cursors.change(input.space(), input.fields());
    int limit = input.limit();
    Space space = input.space();
    return counters ->
        Changes.after(counters.of(space), cursor, limit)
            .map(
                page ->
                    new Answer.Changes(
                        page.contents().stream()
                            .map(content -> Answers.content(space, content, false))
                            .toList(),
                        Cursors.write(space, page.next()),
                        Answers.onlyTrue(page.restarted())));
  }
}
