package dev.tally.api;

import dev.tally.command.ReadCommand;
import dev.tally.model.Counts;
import dev.tally.model.Ids;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.query.LikeLists;
import dev.tally.query.Rankings;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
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
  private record Dates(int from, int to) {}

  private Queries() {}

  static Future<Answer.Likers> likers(Input input) {
    return likes(input, Indexes.Side.CONTENT, input.content())
        .map(
            page ->
                new Answer.Likers(
                    page.likes().stream()
                        .map(like -> new Answer.Liker(like.user(), since(like)))
                        .toList(),
                    Cursors.write(page.next()),
                    Answers.onlyTrue(page.stale())));
  }

  static Future<Answer.Likes> likes(Input input) {
    return likes(input, Indexes.Side.USER, input.requiredUser())
        .map(
            page ->
                new Answer.Likes(
                    page.likes().stream()
                        .map(like -> new Answer.LikedContent(like.content(), since(like)))
                        .toList(),
                    Cursors.write(page.next()),
                    Answers.onlyTrue(page.stale())));
  }

  private static Future<LikeLists.Page> likes(Input input, Indexes.Side side, String subject) {
    return input.send(
        new ReadCommand.Likes(
            input.space(),
            side,
            subject,
            input.kind(),
            Cursors.place(input.fields()),
            input.limit()));
  }

  private static String since(Row.Liked like) {
    return TIME.format(Instant.ofEpochMilli(like.place().since()));
  }

  static Future<Answer.Days> days(Input input, Subject subject) {
    Dates dates = dates(input);
    return input
        .send(new ReadCommand.Days(input.space(), subject, dates.from(), dates.to()))
        .map(
            days ->
                new Answer.Days(
                    IntStream.range(0, days.size())
                        .mapToObj(i -> day(input.space(), dates.from() + i, days.get(i)))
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

  private static Dates dates(Input input) {
    int to = input.day("to", input.today());
    int from = input.day("from", Math.max(Period.FIRST_DAY, to - 29));
    if (from > to || to - from >= MAX_DAYS) {
      throw Problem.invalid(
          "from must not be after to, and they must span at most " + MAX_DAYS + " days");
    }
    return new Dates(from, to);
  }

  static Future<Answer.Top> top(Input input) {
    Indexes.Span span = span(input);
    String tag = input.fields().text("tag");
    Rankings.Query query =
        new Rankings.Query(
            measure(input), span, tag == null ? null : Input.tag("tag", tag), prefix(input));
    int offset = (int) input.fields().number("offset", 0, 0, Rankings.PLACES);
    int end = Math.min(Rankings.PLACES, offset + input.limit());
    return input
        .send(new ReadCommand.Top(input.space(), query, end, input.stranger()))
        .map(
            ranks ->
                new Answer.Top(
                    ranks.stream()
                        .limit(end)
                        .skip(offset)
                        .map(rank -> new Answer.Ranked(rank.id(), rank.count()))
                        .toList()));
  }

  private static Measure measure(Input input) {
    String by = input.fields().text("by");
    Measure measure =
        by == null ? Measure.LIKES : input.space().measure("by, unless it is views or likes,", by);
    if (measure.equals(Measure.VISITORS)) {
      throw Problem.invalid("by must be views, likes or a kind; visitors are not ranked");
    }
    return measure;
  }

  private static Indexes.Span span(Input input) {
    String period = input.fields().text("period");
    if (input.fields().has("from") || input.fields().has("to")) {
      if (period != null) {
        throw Problem.invalid("period must not be given together with from or to");
      }
      Dates dates = dates(input);
      return Indexes.Span.days(dates.from(), dates.to());
    }
    int today = input.today();
    return switch (Objects.requireNonNullElse(period, "all")) {
      case "all" -> Indexes.Span.ALL_TIME;
      case "today" -> Indexes.Span.days(today, today);
      case "7d" -> Indexes.Span.days(today - 6, today);
      case "30d" -> Indexes.Span.days(today - 29, today);
      default -> throw Problem.invalid("period must be all, today, 7d or 30d");
    };
  }

  private static String prefix(Input input) {
    String prefix = input.fields().text("prefix");
    return prefix == null ? "" : Ids.prefix(input.space(), "prefix", prefix);
  }

  static Future<Answer.Changes> changes(Input input) {
    Space space = input.space();
    return input
        .send(new ReadCommand.Changed(space, Cursors.change(space, input.fields()), input.limit()))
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
