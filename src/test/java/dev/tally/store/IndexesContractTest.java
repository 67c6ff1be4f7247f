package dev.tally.store;

import static dev.tally.model.Period.ALL_TIME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Indexes.Likers;
import dev.tally.store.Indexes.Prefix;
import dev.tally.store.Indexes.Rank;
import dev.tally.store.Indexes.Side;
import dev.tally.store.Indexes.Table;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Examples fix what each read means; random rows then hold every backend to the fake's answers. */
class IndexesContractTest extends EveryBackend {
  /** In the order of UTF-8 bytes. Java's own order puts the emoji second. */
  private static final List<String> IDS = List.of("z", "\uff5e", "🎉");

  private static final Measure PARTY = Measure.ofKind("🎉");

  private final Indexes indexes = stores.indexes();
  private final MemoryStore fake = new MemoryStore();
  private final Samples samples = new Samples();

  @Test
  void idsSortByTheirBytesInEveryIndex() {
    for (String id : IDS) {
      Counts one = Counts.of(Measure.VIEWS, 1).plus(Counts.of(PARTY, 1));
      write(
          new Row.Count(
              RowKey.Count.total(Subject.content(id)),
              one,
              Counts.ZERO,
              Description.of(List.of("t"), "", false),
              null,
              Row.Recent.NONE,
              1),
          count(id, Period.day(5), one, 1));
    }
    for (Measure measure : List.of(Measure.VIEWS, PARTY)) {
      assertThat(await(() -> indexes.top(space, measure, ALL_TIME, 9)))
          .map(Rank::id)
          .isEqualTo(IDS);
      assertThat(sum(measure, 0, 9, new Prefix(""))).map(Rank::id).isEqualTo(IDS);
    }
    assertThat(await(() -> indexes.tagged(space, "t", "z", 9))).isEqualTo(IDS.subList(1, 3));
    assertThat(ids(await(() -> indexes.changed(space, 0, "", 1, 9)))).isEqualTo(IDS);
    assertThat(ids(await(() -> indexes.all(space, Table.DAYS, null, 9)))).isEqualTo(IDS);
  }

  @Test
  void aRankingLeavesOutTheSpaceAndWhatIsNotAboveZero() {
    write(likes("", 5, 9), likes("a", 5, 2), likes("b", 5, 3), likes("c", 5, -1), likes("d", 5, 0));
    assertThat(await(() -> indexes.top(space, Measure.LIKES, Period.day(5), 9)))
        .containsExactly(new Rank("b", 3), new Rank("a", 2));
    assertThat(await(() -> indexes.top(space, Measure.LIKES, Period.day(5), 1)))
        .containsExactly(new Rank("b", 3));
  }

  @Test
  void aSumTakesBothEndsAndDaysBelowZero() {
    write(likes("/a", 4, 100), likes("/a", 5, 3), likes("/a", 6, -1), likes("/a", 7, 100));
    write(likes("/b", 5, 1), likes("/b", 6, -1), likes("c", 6, 5));
    assertThat(sum(Measure.LIKES, 5, 6, new Prefix("")))
        .containsExactly(new Rank("c", 5), new Rank("/a", 2));
    assertThat(sum(Measure.LIKES, 5, 6, new Prefix("/"))).containsExactly(new Rank("/a", 2));
  }

  @Test
  void aDayThatIsBeingMovedOutOfItsTotalCountsOnce() {
    Counts three = Counts.of(Measure.LIKES, 3).plus(Counts.of(PARTY, 3));
    write(
        new Row.Count(
            RowKey.Count.total(Subject.content("a")),
            three,
            Counts.ZERO,
            Description.NONE,
            new Row.LatestDay(5, three, Counts.ZERO),
            Row.Recent.NONE,
            1));
    for (int rows = 1; rows <= 2; rows++) {
      for (Measure measure : List.of(Measure.LIKES, PARTY)) {
        assertThat(await(() -> indexes.top(space, measure, Period.day(5), 9)))
            .containsExactly(new Rank("a", 3));
        assertThat(sum(measure, 4, 6, new Prefix(""))).containsExactly(new Rank("a", 3));
      }
      write(count("a", Period.day(5), three, 2));
    }
  }

  @Test
  void changesStopAtAWindowAndResumeWithinOne() {
    for (String id : List.of("a1", "b2", "c2", "a3", "a4")) {
      write(count(id, ALL_TIME, Counts.ZERO, id.charAt(1) - '0'));
    }
    assertThat(ids(await(() -> indexes.changed(space, 2, "b2", 3, 9)))).containsExactly("c2", "a3");
  }

  @Test
  void likesAreListedByKindNewestFirstAndAnUnlikeLeavesEveryList() {
    Row.Liked oldest = liked("a", "ann", Measure.LIKES.name(), new Place(5, 9));
    Row.Liked tied = liked("a", "bo", Measure.LIKES.name(), new Place(6, 1));
    Row.Liked newest = liked("a", "cy", Measure.LIKES.name(), new Place(6, 2));
    Row.Liked party = liked("a", "ann", "🎉", new Place(7, 3));
    write(oldest, tied, newest, party);
    assertThat(likesOf(Side.CONTENT, "a", Place.TOP)).containsExactly(newest, tied, oldest);
    assertThat(likesOf(Side.CONTENT, "a", newest.place())).containsExactly(tied, oldest);
    assertThat(await(() -> indexes.anyLikes(space, Side.USER, "ann", 9)))
        .containsExactlyInAnyOrder(oldest, party);
    assertThat(await(() -> indexes.anyLikes(space, Side.CONTENT, "a", 3))).hasSize(3);

    write(new Row.Unliked(oldest.key(), 8, 2));
    assertThat(likesOf(Side.USER, "ann", Place.TOP)).isEmpty();
    assertThat(await(() -> indexes.likers(space, "a", "a")))
        .containsExactlyInAnyOrder(
            new Likers("a", Measure.LIKES.name(), 2), new Likers("a", "🎉", 1));
  }

  @Test
  void randomRankingsAreTheFakes() {
    fill();
    List<Measure> measures =
        Stream.concat(
                Stream.of(Measure.VIEWS, Measure.LIKES),
                Samples.KINDS.stream().map(Measure::ofKind))
            .toList();
    for (int i = 0; i < 150; i++) {
      Measure measure = samples.pick(measures);
      List<Integer> days =
          Stream.concat(Samples.DAYS.stream(), Samples.LATEST_DAYS.stream()).toList();
      int from = samples.pick(days);
      Indexes.Span span =
          i % 3 == 0
              ? Indexes.Span.ALL_TIME
              : Indexes.Span.days(from, Math.max(from, samples.pick(days)));
      int limit = limit();
      Prefix selection = new Prefix(i % 2 == 0 ? "" : samples.text());
      same(any -> any.top(space, Measure.HEAT, ALL_TIME, limit));
      same(any -> any.top(Table.TAGS.shelf(space), measure, ALL_TIME, limit));
      same(any -> any.top(space, measure, span.from(), limit));
      same(any -> any.sum(space, measure, span, selection, limit));
    }
  }

  @Test
  void randomScansAreTheFakes() {
    fill();
    for (int i = 0; i < 100; i++) {
      String id = i % 10 == 0 ? "" : samples.text();
      String other = samples.text();
      String tag = samples.pick(Samples.KINDS);
      String likeKind = samples.kind();
      Side side = samples.pick(List.of(Side.values()));
      Place below = i % 2 == 0 ? Place.TOP : samples.place();
      RowKey.Count from = RowKey.Count.day(Subject.stored(id), samples.pick(Samples.DAYS));
      RowKey.Count to =
          RowKey.Count.day(Subject.stored(i % 2 == 0 ? id : other), samples.pick(Samples.DAYS));
      long window = samples.random.nextInt(-1, 4);
      long upTo = samples.random.nextInt(5);
      int limit = limit();
      same(any -> any.tagged(space, tag, id, limit));
      same(
          any ->
              any.prefixed(
                  space,
                  new Prefix(other.substring(0, other.offsetByCodePoints(0, 1))),
                  id,
                  limit));
      same(any -> any.idAhead(space, id, limit));
      same(any -> any.matching(space, other, id, new Prefix("").end(), limit));
      same(
          any ->
              any.daysOf(space, Stream.of(other, "a").distinct().toList(), 0, 10).map(Set::copyOf));
      same(any -> any.listed(space, below.arrival() / 2, below.arrival(), limit));
      same(any -> any.changed(space, window, id, upTo, limit));
      same(any -> any.days(space, from, to, limit));
      same(any -> any.likes(space, side, other, likeKind, below, limit));
      same(any -> any.anyLikes(space, side, other, 1000).map(Set::copyOf));
      same(any -> any.likers(space, id, other).map(Set::copyOf));
    }
  }

  @Test
  void pagingThroughATableGivesEachRowOnce() {
    fill();
    for (Table table : Table.values()) {
      List<Row> found = new ArrayList<>();
      for (List<Row> page = page(table, null); !page.isEmpty(); ) {
        found.addAll(page);
        page = page(table, page.get(page.size() - 1).key());
      }
      List<Row> expected = fake.all(space, table, null, Integer.MAX_VALUE).result();
      assertThat(found).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
      if (table == Table.CONTENTS || table == Table.DAYS) {
        assertThat(found).isEqualTo(expected);
      }
    }
  }

  /** Rewrites some rows too, so that what an index should have forgotten shows. */
  private void fill() {
    for (long upTo = 1; upTo <= 3; upTo++) {
      Set<RowKey> keys = new HashSet<>();
      fake.rows(space, Row.class)
          .filter(row -> samples.random.nextInt(4) == 0)
          .forEach(row -> keys.add(row.key()));
      Stream.generate(() -> samples.row(0).key()).limit(600 / upTo / upTo).forEach(keys::add);
      long window = upTo;
      write(keys.stream().map(key -> samples.row(key, window)).toArray(Row[]::new));
    }
    List<Store.Put> others =
        fake.rows(space, Row.class)
            .map(row -> new Store.Put(samples.row(row.key(), 2), true))
            .toList();
    await(() -> stores.store().apply(neighbour, others));
  }

  private void write(Row... rows) {
    List<Store.Put> puts =
        Stream.of(rows)
            .map(row -> new Store.Put(row, fake.get(space, List.of(row.key())).result().isEmpty()))
            .toList();
    fake.apply(space, puts);
    await(() -> stores.store().apply(space, puts));
  }

  private <T> void same(Function<Indexes, Future<T>> read) {
    assertThat(await(() -> read.apply(indexes))).isEqualTo(read.apply(fake).result());
  }

  private int limit() {
    return samples.pick(List.of(1, 3, 1000));
  }

  private List<Row> page(Table table, RowKey after) {
    return await(() -> indexes.all(space, table, after, 17));
  }

  private List<Rank> sum(Measure measure, int from, int to, Prefix selection) {
    return await(() -> indexes.sum(space, measure, Indexes.Span.days(from, to), selection, 9));
  }

  private List<Row.Liked> likesOf(Side side, String subject, Place below) {
    return await(() -> indexes.likes(space, side, subject, Measure.LIKES.name(), below, 9));
  }

  private Row.Liked liked(String content, String user, String likeKind, Place place) {
    return new Row.Liked(
        samples.pair(),
        content,
        user,
        new Like.Held(likeKind, place, OptionalInt.of(0), false),
        place.since(),
        1);
  }

  private static Row likes(String id, int day, long likes) {
    return count(id, Period.day(day), Counts.of(Measure.LIKES, likes), 1);
  }

  private static Row count(String id, Period period, Counts counts, long upTo) {
    return new Row.Count(new RowKey.Count(Subject.stored(id), period), counts, Counts.ZERO, upTo);
  }

  private static List<String> ids(List<? extends Row> rows) {
    return rows.stream().map(row -> ((Row.Count) row).key().id()).toList();
  }
}
