package dev.tally.api;

import dev.tally.command.ReadCommand;
import dev.tally.model.Counts;
import dev.tally.model.Moment;
import dev.tally.model.Period;
import dev.tally.model.Problem;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import io.vertx.core.Future;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts by day and by hour. */
final class Series {
  private static final int MAX_DAYS = 3660;
  private static final int MAX_DAYS_OF_TAG = 90;
  private static final int HOURS = 48;

  private Series() {}

  /** The space's, or a tag's. */
  static Future<Answer.Days> days(Input input) {
    String tag = input.tag();
    if (tag == null) {
      return days(input, Subject.SPACE);
    }
    Indexes.Span dates = dates(input, MAX_DAYS_OF_TAG);
    return input
        .send(new ReadCommand.TagDays(input.space(), tag, dates.firstDay(), dates.lastDay()))
        .map(days -> days(input.space(), dates, days));
  }

  static Future<Answer.Days> days(Input input, Subject subject) {
    Indexes.Span dates = dates(input);
    return input
        .send(new ReadCommand.Days(input.space(), subject, dates.firstDay(), dates.lastDay()))
        .map(days -> days(input.space(), dates, days));
  }

  private static Answer.Days days(Space space, Indexes.Span dates, List<Counts> days) {
    return new Answer.Days(
        IntStream.range(0, days.size())
            .mapToObj(i -> day(space, dates.firstDay() + i, days.get(i)))
            .toList());
  }

  private static Answer.Day day(Space space, int day, Counts counts) {
    return new Answer.Day(
        LocalDate.ofEpochDay(day).toString(),
        counts.views(),
        counts.visitors(),
        counts.likes(),
        Answers.kinds(space, counts, null),
        Answers.choices(space, counts, null),
        Answers.counters(space, counts));
  }

  static Indexes.Span dates(Input input) {
    return dates(input, MAX_DAYS);
  }

  private static Indexes.Span dates(Input input, int maxDays) {
    int to = input.day("to", input.today());
    int from = input.day("from", Math.max(Period.FIRST_DAY, to - 29));
    if (from > to || to - from >= maxDays) {
      throw Problem.invalid(
          "from must not be after to, and they must span at most " + maxDays + " days");
    }
    return Indexes.Span.days(from, to);
  }

  static Future<Answer.LastHours> hours(Input input, Subject subject) {
    ZoneId zone = input.space().timezone();
    return input
        .send(new ReadCommand.StoredTotal(input.space(), subject))
        .map(
            row -> {
              // They were stored by another zone's hours, if the space's has changed.
              Map<Integer, Counts> byHour = new HashMap<>();
              row.recent()
                  .hours()
                  .byHour()
                  .forEach(
                      (hour, counts) ->
                          byHour.merge(Moment.hourOf(hour, zone), counts, Counts::plus));
              return new Answer.LastHours(
                  Moment.lastHours(HOURS, input.now(), zone).stream()
                      .map(
                          hour -> hour(input.space(), hour, byHour.getOrDefault(hour, Counts.ZERO)))
                      .toList());
            });
  }

  private static Answer.Hour hour(Space space, int hour, Counts counts) {
    return new Answer.Hour(
        DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
            Moment.startOf(hour).atZone(space.timezone())),
        counts.views(),
        counts.likes(),
        Answers.kinds(space, counts, null),
        Answers.choices(space, counts, null),
        Answers.counters(space, counts));
  }
}
