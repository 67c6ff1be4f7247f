package dev.tally.admin;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Ids;
import dev.tally.model.Like;
import dev.tally.model.Moment;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Hours;
import dev.tally.store.Row;
import dev.tally.store.Traits;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Rows as lines, and back. Reading is strict even though a checksum follows: a row that a store
 * refused after the pin would keep the space from ever recovering.
 */
final class RowLines {
  private static final int MAX_NAME_BYTES = 256;

  /** Of a row's tags, and of its measures, which include kinds that are no longer declared. */
  private static final int MAX_NAMES = 256;

  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern BITS = Pattern.compile("[0-9a-f]{32}");

  /** A user that Tally named itself: a {@code once} viewer, or a browser's anonymous liker. */
  private static final Pattern ALIAS = Pattern.compile("[\\x01-\\x1f][\\w-]{1,64}");

  private RowLines() {}

  static BackupLine line(Row row) {
    return row.accept(
        new Row.Visitor<>() {
          @Override
          public BackupLine count(Row.Count count) {
            String id = count.key().id();
            Map<String, Long> counts = count.counts().byLabel();
            Map<String, Long> baseline = count.baseline().byLabel();
            Description description = count.description();
            return count
                .key()
                .period()
                .match(
                    () ->
                        count.key().subject() instanceof Subject.Tag
                            ? new BackupLine.Tag(id, counts)
                            : new BackupLine.Content(
                                id,
                                counts,
                                baseline,
                                description.tags(),
                                Strings.emptyToNull(description.title()),
                                description.hidden(),
                                hours(count.recent().hours()),
                                count.recent().heat()),
                    day -> new BackupLine.Day(id, date(day), counts, baseline));
          }

          @Override
          public BackupLine liked(Row.Liked like) {
            return new BackupLine.Like(
                like.content(),
                like.user(),
                like.kind(),
                like.place().since(),
                like.place().arrival(),
                like.held().day().isPresent() ? date(like.held().day().getAsInt()) : null,
                like.held().listed(),
                like.wishedAt());
          }

          @Override
          public BackupLine unliked(Row.Unliked remains) {
            return new BackupLine.Unlike(HEX.formatHex(remains.key().bytes()), remains.wishedAt());
          }

          @Override
          public BackupLine progress(Row.Import progress) {
            return new BackupLine.Import(
                progress.key().name(), progress.lines(), progress.digest());
          }
        });
  }

  private static String date(int day) {
    return LocalDate.ofEpochDay(day).toString();
  }

  private static Map<String, Map<String, Long>> hours(Hours hours) {
    Map<String, Map<String, Long>> byTime = new LinkedHashMap<>();
    hours
        .byHour()
        .forEach((hour, counts) -> byTime.put(Moment.startOf(hour).toString(), counts.byLabel()));
    return byTime;
  }

  private static Hours hours(Map<String, Map<String, Long>> byTime) {
    SortedMap<Integer, Counts> hours = new TreeMap<>();
    try {
      names("hours", List.copyOf(byTime.keySet()))
          .forEach(
              time ->
                  hours.put(
                      Moment.quarterOf(Instant.parse(time).toEpochMilli()),
                      counts(requireNonNull(byTime.get(time)))));
    } catch (DateTimeParseException | ArithmeticException e) {
      throw Problem.invalid("each of hours must be a time in UTC");
    }
    return Hours.of(hours);
  }

  static Row row(BackupLine line, Traits traits) {
    if (line instanceof BackupLine.Content content) {
      return new Row.Count(
          RowKey.Count.total(subject(content.id())),
          counts(content.counts()),
          counts(content.baseline()),
          Description.of(
              names("tags", content.tags()),
              content.title() == null
                  ? ""
                  : Ids.text("title", content.title(), Description.MAX_TITLE_BYTES),
              content.hidden()),
          null,
          new Row.Recent(hours(content.hours()), content.heat()),
          0);
    } else if (line instanceof BackupLine.Tag tag) {
      return new Row.Count(
          RowKey.Count.total(new Subject.Tag(name("tag", tag.tag()))),
          counts(tag.counts()),
          Counts.ZERO,
          0);
    } else if (line instanceof BackupLine.Day day) {
      RowKey.Count key = RowKey.Count.day(subject(day.id()), day(day.date()));
      return new Row.Count(key, counts(day.counts()), counts(day.baseline()), 0);
    } else if (line instanceof BackupLine.Like like) {
      return liked(like, traits);
    } else if (line instanceof BackupLine.Unlike remains) {
      return new Row.Unliked(bits("pair", remains.pair()), remains.wishedAt(), 0);
    } else if (line instanceof BackupLine.Import progress) {
      RowKey.Import key = new RowKey.Import(name("name", progress.name()));
      return new Row.Import(key, progress.lines(), name("digest", progress.digest()), 0);
    }
    throw Problem.invalid("it is out of place");
  }

  private static Row liked(BackupLine.Like like, Traits traits) {
    String content = Ids.text("content", like.content(), Ids.MAX_CONTENT_BYTES);
    if (!ALIAS.matcher(like.user()).matches()) {
      Ids.user("user", like.user());
    }
    if (!like.kind().equals(Like.VIEWED)) {
      name("kind", like.kind());
    }
    return new Row.Liked(
        traits.pair(content, like.user(), like.kind()),
        content,
        like.user(),
        new Like.Held(
            like.kind(),
            new Place(like.since(), like.arrival()),
            like.date() == null ? OptionalInt.empty() : OptionalInt.of(day(like.date())),
            like.listed()),
        like.wishedAt(),
        0);
  }

  static RowKey.Pair bits(String field, String text) {
    if (!BITS.matcher(text).matches()) {
      throw Problem.invalid(field + " must be 32 hexadecimal digits");
    }
    return RowKey.Pair.of(HEX.parseHex(text));
  }

  private static Subject subject(String id) {
    return Subject.stored(id.isEmpty() ? id : Ids.text("id", id, Ids.MAX_CONTENT_BYTES));
  }

  private static int day(String date) {
    String rule = "date must be a day from 1969-12-31 to 9999-12-31";
    try {
      long day = LocalDate.parse(date).toEpochDay();
      if (day < Period.FIRST_DAY || day > Period.LAST_DAY) {
        throw Problem.invalid(rule);
      }
      return (int) day;
    } catch (DateTimeParseException e) {
      throw Problem.invalid(rule);
    }
  }

  private static Counts counts(Map<String, Long> measures) {
    // A tab parts a label's type from its name.
    names("measures", measures.keySet().stream().map(label -> label.replace('\t', ' ')).toList());
    return Counts.labelled(measures);
  }

  private static List<String> names(String field, List<String> names) {
    if (names.size() > MAX_NAMES) {
      throw Problem.invalid(field + " must be at most " + MAX_NAMES);
    }
    names.forEach(name -> name("each of " + field, name));
    return names;
  }

  private static String name(String field, String name) {
    return Ids.text(field, name, MAX_NAME_BYTES);
  }
}
