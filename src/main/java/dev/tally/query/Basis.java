package dev.tally.query;

import dev.tally.model.Measure;
import dev.tally.model.Moment;
import dev.tally.model.Period;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import java.util.List;
import java.util.Optional;

/** What a ranking orders by. */
public sealed interface Basis {
  /** An index whose head can be read, highest first. */
  record Source(Measure measure, Period period) {}

  /** A subject's value is at most the sum of its numbers in these. */
  List<Source> sources();

  /**
   * @param rows has the total, and the days of {@link #span}
   */
  long valueOf(Row.Count total, Rows rows);

  /** The days whose rows a value needs, or all time if the total has it. */
  default Indexes.Span span() {
    return Indexes.Span.ALL_TIME;
  }

  /** The least value that is ranked. */
  default long least() {
    return 1;
  }

  default Subject subject(String id) {
    return Subject.content(id);
  }

  /** What the store can sum by itself to the same result, if anything. */
  default Optional<Measure> summed() {
    return Optional.empty();
  }

  /** The subjects that the sources do not bound: those of this measure that reach this number. */
  default Optional<Exceptions> exceptions() {
    return Optional.empty();
  }

  record Exceptions(Measure measure, long least) {}

  /** A count, of all time or summed over days. */
  record Counted(Measure measure, @Override Indexes.Span span) implements Basis {
    @Override
    public List<Source> sources() {
      return span.periods().map(period -> new Source(measure, period)).toList();
    }

    @Override
    public long valueOf(Row.Count total, Rows rows) {
      return span.periods()
          .mapToLong(
              period ->
                  rows.count(new RowKey.Count(total.key().subject(), period)).counts().get(measure))
          .sum();
    }

    @Override
    public Optional<Measure> summed() {
      return Optional.of(measure);
    }
  }

  record OfTags(Measure measure) implements Basis {
    @Override
    public List<Source> sources() {
      return List.of(new Source(measure, Period.ALL_TIME));
    }

    @Override
    public long valueOf(Row.Count total, Rows rows) {
      return total.counts().get(measure);
    }

    @Override
    public Subject subject(String id) {
      return new Subject.Tag(id);
    }

    @Override
    public Optional<Measure> summed() {
      return Optional.of(measure);
    }
  }

  /**
   * A count, summed over the hours from one quarter and below another.
   *
   * @param days those that hold the hours
   */
  record LastHours(Space space, Measure measure, int from, int below, Indexes.Span days)
      implements Basis {
    public static LastHours of(Space space, Measure measure, int count, long now) {
      List<Integer> hours = Moment.lastHours(count, now, space.timezone());
      int firstDay = space.dayOf(Moment.startOf(hours.get(0)).toEpochMilli());
      return new LastHours(
          space,
          measure,
          hours.get(0),
          hours.get(count - 1) + 4,
          Indexes.Span.days(firstDay, space.dayOf(now)));
    }

    @Override
    public List<Source> sources() {
      return days.periods().map(day -> new Source(measure, day)).toList();
    }

    @Override
    public long valueOf(Row.Count total, Rows rows) {
      return total.recent().hours().byHour().subMap(from, below).values().stream()
          .mapToLong(counts -> space.valueOf(measure, counts))
          .sum();
    }

    /** A fall counts from the start of the first day, which is at most 25 hours earlier. */
    @Override
    public Optional<Exceptions> exceptions() {
      return Optional.of(new Exceptions(measure.fall(), from - 25 * 4));
    }
  }

  /** The heat of {@link Trending}. */
  record Hot(@Override long least) implements Basis {
    @Override
    public List<Source> sources() {
      return List.of(new Source(Measure.HEAT, Period.ALL_TIME));
    }

    @Override
    public long valueOf(Row.Count total, Rows rows) {
      return total.recent().heat();
    }
  }
}
