package dev.tally.store;

import com.google.common.collect.ImmutableMap;
import dev.tally.model.Choice;
import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Job;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Subject;
import dev.tally.model.Trending;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded values, with the texts and numbers that encodings and queries get wrong. */
final class Samples {
  static final List<String> TEXTS =
      List.of(
          "a",
          "A",
          "a ",
          "a b",
          "a!",
          "a:b",
          "a;",
          "ab",
          "a.b",
          "$set",
          "{x}",
          "007",
          "7",
          "%",
          "_",
          "'\"\\",
          "/글",
          "\u00e9",
          "e\u0301",
          "\ud7ff",
          "\ue000",
          "\uff5e",
          "\uffff",
          "🎉",
          "🎉🎉",
          "\udbff\udfff",
          "\udbff\udfffz",
          "z".repeat(256));
  static final List<String> KINDS = List.of("bookmark", "🎉", "a.b", "$k");
  static final List<Integer> DAYS = List.of(Period.FIRST_DAY, 0, 9, 10, 20_820);

  /** As in a real store, after the days that have rows of their own. */
  static final List<Integer> LATEST_DAYS = List.of(20_821, Period.LAST_DAY);

  final Random random = new Random(1);

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  <T> List<T> some(Supplier<T> each) {
    return Stream.generate(each).limit(random.nextInt(4)).distinct().toList();
  }

  String text() {
    return pick(TEXTS);
  }

  /** Often small, so that ranks tie; sometimes beyond what a double holds. */
  long count() {
    return random.nextInt(10) == 0 ? (1L << 53) + random.nextInt(3) : random.nextInt(-1, 4);
  }

  long time() {
    return pick(List.of(0L, 1L, 255L, 256L, 1_798_891_200_000L));
  }

  Counts counts() {
    return new Counts(Math.abs(count()), Math.abs(count()), count(), Map.of())
        .plus(Counts.of(Measure.ofKind(pick(KINDS)), count()))
        .plus(Counts.of(Measure.ofCounter(pick(KINDS)), count()));
  }

  RowKey.Count countKey() {
    return new RowKey.Count(
        random.nextInt(20) == 0 ? Subject.SPACE : Subject.content(text()),
        random.nextInt(3) == 0 ? Period.ALL_TIME : Period.day(pick(DAYS)));
  }

  RowKey.Pair pair() {
    return new RowKey.Pair(random.nextLong(), random.nextLong());
  }

  Place place() {
    return new Place(time(), random.nextLong() >>> 2);
  }

  String kind() {
    return pick(List.of(Measure.LIKES.name(), Measure.LIKES.name(), Like.VIEWED, "🎉"));
  }

  Row row(long upTo) {
    return row(
        switch (random.nextInt(8)) {
          case 0 -> new RowKey.Import(text());
          case 1, 2, 3 -> pair();
          case 4 -> random.nextBoolean() ? pair() : RowKey.Count.total(new Subject.Tag(text()));
          default -> countKey();
        },
        upTo);
  }

  Row row(RowKey key, long upTo) {
    if (key instanceof RowKey.Count count) {
      if (count.subject() instanceof Subject.Tag) {
        return new Row.Count(count, counts(), Counts.ZERO, upTo);
      }
      boolean tagged = count.isTotal() && !count.id().isEmpty();
      List<String> tags = tagged ? some(() -> pick(KINDS)) : List.of();
      return random.nextInt(8) == 0
          ? new Row.Count(count, Counts.ZERO, Counts.ZERO, upTo)
          : new Row.Count(
              count,
              counts(),
              counts(),
              tagged
                  ? Description.of(tags, random.nextBoolean() ? "" : text(), random.nextBoolean())
                  : Description.NONE,
              count.isTotal() && random.nextBoolean()
                  ? new Row.LatestDay(pick(LATEST_DAYS), counts(), counts())
                  : null,
              count.isTotal() && random.nextBoolean() ? recent() : Row.Recent.NONE,
              upTo);
    } else if (key instanceof RowKey.Pair pair) {
      return random.nextInt(4) == 0
          ? new Row.Unliked(pair, time(), upTo)
          : new Row.Liked(pair, text(), text(), held(), time(), upTo);
    }
    return new Row.Import((RowKey.Import) key, count(), text(), upTo);
  }

  Like.Held held() {
    return new Like.Held(
        kind(),
        place(),
        random.nextBoolean() ? OptionalInt.empty() : OptionalInt.of(pick(DAYS)),
        random.nextBoolean());
  }

  private Row.Recent recent() {
    SortedMap<Integer, Counts> hours = new TreeMap<>();
    some(this::counts).forEach(counts -> hours.put(random.nextInt(2_000_000), counts));
    return new Row.Recent(Hours.of(hours), Math.abs(count()));
  }

  private Set<Job.Rebuild.Part> parts() {
    return Set.copyOf(some(() -> pick(List.of(Job.Rebuild.Part.values()))));
  }

  Job job() {
    return pick(
        List.of(
            new Job.Merge(text(), text()),
            new Job.Delete(text()),
            new Job.Erase(text()),
            new Job.MergeUser(text(), text()),
            new Job.Rebuild(
                parts(), random.nextBoolean(), random.nextBoolean() ? null : countKey()),
            new Job.Repair(
                pick(List.of(Job.Repair.Stage.values())),
                random.nextBoolean() ? null : countKey(),
                count(),
                pick(DAYS))));
  }

  Flush flush() {
    return new Flush(
        count(),
        random.nextLong(),
        random.nextLong(),
        random.nextBoolean(),
        some(() -> new Flush.Queued(count(), job())),
        Map.of(random.nextLong(), count()),
        count(),
        count(),
        pick(DAYS));
  }

  Head head(long version) {
    return new Head(
        version,
        new Traits(
            Secret.random(random),
            random.nextBoolean(),
            random.nextBoolean() ? null : ZoneId.of("Asia/Seoul"),
            random.nextBoolean(),
            new StoredChoices(
                some(
                    () ->
                        new StoredChoices.Keyed(
                            text(), new Choice(text(), ImmutableMap.of("up", 1, text(), -7))))),
            new Trending(
                Duration.ofMillis(time()), Map.of(Measure.ofCounter(text()), random.nextDouble())),
            parts()),
        flush(),
        random.nextBoolean() ? null : new Head.Pending(random.nextLong(), 3, flush()),
        random.nextBoolean() ? Map.of() : Map.of(random.nextLong(), time(), 0L, time()),
        new Timeline(some(() -> new Timeline.Era(random.nextLong(), count()))),
        new Roster(
            random.nextLong(),
            random.nextLong(),
            random.nextLong(),
            some(random::nextLong),
            count(),
            Set.copyOf(some(random::nextLong))));
  }
}
