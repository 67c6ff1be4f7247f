package dev.tally.journal;

import static dev.tally.journal.Marks.ABSENT;
import static dev.tally.journal.Marks.KEPT;
import static dev.tally.journal.Marks.NOTHING;
import static dev.tally.journal.Marks.REPLACED;
import static dev.tally.journal.Marks.SKIPPED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.tally.journal.Journal.Break;
import dev.tally.journal.Journal.Cursor;
import dev.tally.journal.Journal.Draft;
import dev.tally.journal.Journal.Fence;
import dev.tally.journal.Journal.Logged;
import dev.tally.journal.Journal.Page;
import dev.tally.journal.Journal.Reply;
import dev.tally.store.EveryBackend;
import dev.tally.testing.Programs;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JournalContractTest extends EveryBackend {
  private static final long EPOCH = -77;
  private static final long NAME = 3;
  private static final long NOON = 1_798_891_200_000L;
  private static final long HOUR = 3_600_000;
  private static final long AMPLE_MILLIS = 60_000;

  private final Random random = new Random(1);
  private Journal journal;
  private Cursor end;

  @BeforeEach
  void openJournal() {
    open(space, EPOCH);
  }

  @Test
  void theFirstToOpenCreatesItAndOthersFindWhatItHolds() {
    append(draft("a"));
    assertThat(open(space, 5)).isEqualTo(EPOCH);
    assertThat(bodies(read(Cursor.start(EPOCH)))).containsExactly("first", "a");
  }

  @Test
  void spacesShareNeitherEntriesNorMarks() {
    mark("t", 1, NOON);
    assertThat(open(neighbour, 5)).isEqualTo(5);
    assertThat(bodies(read(Cursor.start(5)))).containsExactly("first");
    assertThat(look("t")).isEqualTo(ABSENT);
  }

  @Test
  void aJournalOfAnotherNameBeginsWithNoEntryAndNoMark() {
    Assumptions.assumeTrue(kind != Kind.MEMORY);
    mark("t", 1, NOON);

    Journal.Opened other = await(() -> journal.open(NAME + 1, 5, "other".getBytes(UTF_8)));

    end = new Cursor(5, 1, 5);
    assertThat(bodies(read(Cursor.start(other.epoch())))).containsExactly("other");
    assertThat(look("t")).isEqualTo(ABSENT);
  }

  @Test
  void redisEndsMarksByItsOwnClockAlone() {
    Assumptions.assumeTrue(kind == Kind.REDIS_AND_MONGO);
    mark("t", 1, NOON);
    mark("due", 1, NOON);
    String prefix = "tally:%016x:{%s}:".formatted(NAME, space);
    Programs.run(
        Programs.require("redis-cli"),
        "-u",
        redisUrl,
        "ZINCRBY",
        prefix + "expiries",
        "-86402000",
        prefix + "due");

    await(() -> journal.expire(NAME, Long.MAX_VALUE));

    assertThat(List.of(look("t"), look("due"))).containsExactly(KEPT, ABSENT);
  }

  @Test
  void onlyRedisAndItsFakeAreShared() {
    assertThat(journal.isShared()).isEqualTo(kind != Kind.SQLITE);
  }

  @Test
  void anEntryComesBackAsItWasAppended() {
    Cursor before = end;
    byte[] body = new byte[1000];
    random.nextBytes(body);
    Marks marks = new Marks(NOON, 2);
    marks.add("t", 1, 5, NOTHING, NOTHING);
    marks.add("t", 1, 5, NOTHING, NOTHING);
    append(new Draft(Long.MIN_VALUE, body, marks, Fence.RESPECT, 0, AMPLE_MILLIS, true));

    Logged logged = ((Page) read(before)).entries().get(0);
    assertThat(logged.seq()).isEqualTo(2);
    assertThat(logged.id()).isEqualTo(Long.MIN_VALUE);
    assertThat(logged.body()).isEqualTo(body);
    assertThat(logged.report()).containsExactly(ABSENT, KEPT);
    assertThat(bodies(read(end))).isEmpty();
  }

  @Test
  void anAppendBringsTheEntriesThatItsWriterMissed() {
    Cursor behind = end;
    append(draft("a"));
    append(draft("b"));
    Page page = offer(behind, draft("c"));
    assertThat(bodies(page)).containsExactly("a", "b");
    assertThat(page.report()).isEmpty();
    assertThat(bodies(read(behind))).containsExactly("a", "b", "c");
  }

  @Test
  void aFenceDeclinesThoseWhoHaveNotSeenIt() {
    Cursor beforeFence = end;
    append(draft("fence", Fence.RAISE, 0));
    Cursor atFence = end;

    for (Fence fence : List.of(Fence.RESPECT, Fence.RAISE)) {
      Page declined = offer(beforeFence, draft("stale", fence, 0));
      assertThat(declined.report()).isNull();
      assertThat(bodies(declined)).containsExactly("fence");
    }
    offer(atFence, draft("a", Fence.RESPECT, 0));
    offer(atFence, draft("b", Fence.RESPECT, 0));
    offer(atFence, draft("c", Fence.RAISE, 0));
    offer(atFence, draft("stale", Fence.RESPECT, 0));
    assertThat(bodies(read(atFence))).containsExactly("a", "b", "c");
  }

  @Test
  void anAppendPastItsDeadlineLeavesNoEntryAndNoMark() {
    Marks marks = new Marks(NOON, 1);
    marks.add("t", 1, 5, NOTHING, NOTHING);
    Draft late = new Draft(9, new byte[1], marks, Fence.RESPECT, 0, -5, false);
    assertThat(offer(end, late).report()).isNull();
    assertThat(bodies(read(end))).isEmpty();
    assertThat(look("t")).isEqualTo(ABSENT);
  }

  @Test
  void aLongJournalIsReadInPagesAndTakesNoAppendFromFarBehind() {
    Cursor at = end;
    List<Long> ids = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      append(draft("x".repeat(300_000)));
      ids.add(end.id());
    }
    Page declined = offer(at, draft("too early"));
    assertThat(declined.more()).isTrue();
    assertThat(declined.report()).isNull();

    List<Long> found = new ArrayList<>();
    for (boolean more = true; more; ) {
      Page page = (Page) read(at);
      assertThat(page.entries()).hasSizeBetween(1, 16);
      for (Logged logged : page.entries()) {
        assertThat(logged.seq()).isEqualTo(at.seq() + 1);
        at = new Cursor(EPOCH, logged.seq(), logged.id());
        found.add(logged.id());
      }
      more = page.more();
    }
    assertThat(found).isEqualTo(ids);
  }

  @Test
  void aFollowerCannotSkipTrimmedEntries() {
    append(draft("a"));
    Cursor trimmed = end;
    append(draft("seal"));
    Cursor seal = end;
    append(draft("flushed", Fence.RAISE, seal.seq()));
    append(draft("flushed again", Fence.RAISE, trimmed.seq()));

    assertThat(read(trimmed)).isEqualTo(Break.TRIMMED);
    assertThat(await(() -> journal.append(trimmed, draft("b")))).isEqualTo(Break.TRIMMED);
    assertThat(bodies(read(seal))).containsExactly("flushed", "flushed again");
    open(space, 5);
    assertThat(bodies(read(Cursor.start(EPOCH))))
        .containsExactly("seal", "flushed", "flushed again");
  }

  @Test
  void aLongTrimHoldsAtOnceAndFreesItsRoom() {
    trimMany();
    assertThat(bodies(read(Cursor.start(EPOCH)))).containsExactly("seal", "flushed");
    if (kind == Kind.SQLITE) {
      Awaitility.await().until(() -> entriesOnDisk() == 2);
    }
  }

  @Test
  void aLongTrimHoldsWhenReopenedAndCanBeWaitedFor() throws SQLException {
    trimMany();
    open(space, 5);
    assertThat(bodies(read(Cursor.start(EPOCH)))).containsExactly("seal", "flushed");
    await(journal::finishTrim);
    if (kind == Kind.SQLITE) {
      assertThat(entriesOnDisk()).isEqualTo(2);
    }
  }

  @Test
  void aCursorFromAnotherHistoryIsLost() {
    append(draft("a"));
    Cursor middle = end;
    append(draft("b"));
    for (Cursor cursor :
        List.of(
            new Cursor(EPOCH, middle.seq(), middle.id() + 1),
            new Cursor(EPOCH, end.seq(), end.id() + 1),
            new Cursor(EPOCH, end.seq() + 1, end.id()),
            new Cursor(EPOCH + 1, end.seq(), end.id()),
            Cursor.start(EPOCH + 1))) {
      assertThat(read(cursor)).as("%s", cursor).isEqualTo(Break.LOST);
      assertThat(await(() -> journal.append(cursor, draft("c")))).isEqualTo(Break.LOST);
    }
    assertThat(bodies(read(end))).isEmpty();
  }

  @Test
  void aWipeNeedsTheLastEntryAndIsNoticedEvenAfterTheJournalRegrew() {
    Cursor first = end;
    append(draft("a"));
    Cursor last = end;
    assertThat(await(() -> journal.wipe(first))).isFalse();
    assertThat(await(() -> journal.wipe(last))).isTrue();
    assertThat(read(last)).isEqualTo(Break.LOST);

    assertThat(open(space, 5)).isEqualTo(5);
    append(draft("b"));
    append(draft("c"));
    assertThat(read(last)).isEqualTo(Break.LOST);
    assertThat(bodies(read(Cursor.start(5)))).containsExactly("first", "b", "c");
  }

  @Test
  void aMarkIsReplacedOnlyIfItIsAbsentOrAtMostTheFloor() {
    Marks marks = new Marks(NOON, 7);
    marks.add("t", 1, 10, NOTHING, NOTHING);
    marks.add("t", 1, 20, 9, NOTHING);
    marks.add("t", 1, 30, 10, NOTHING);
    marks.add("t", 1, 40, 29, NOTHING);
    marks.add("other", 1, 0, NOTHING, NOTHING);
    marks.add("other", 1, 0, NOTHING, NOTHING);
    assertThat(append(draft(marks))).containsExactly(ABSENT, KEPT, REPLACED, KEPT, ABSENT, KEPT);
  }

  @Test
  void aMarkThatExpectsAValueReportsAnyOtherButTheOneThatMeetsAll() {
    Marks marks = new Marks(NOON, 7);
    marks.add("t", 1, Integer.MAX_VALUE, Marks.expecting(Integer.MAX_VALUE), NOTHING);
    marks.add("t", 1, Integer.MAX_VALUE, Marks.expecting(Integer.MAX_VALUE), NOTHING);
    marks.add("t", 1, 1, Marks.expecting(1), NOTHING);
    marks.add("t", 1, NOTHING, Marks.expecting(1), NOTHING);
    marks.add("t", 1, Marks.ANY, Marks.expecting(Marks.ANY), NOTHING);
    marks.add("t", 2, Marks.ANY, NOTHING, NOTHING);
    marks.add("t", 2, 7, Marks.expecting(7), NOTHING);

    assertThat(append(draft(marks)))
        .containsExactly(ABSENT, KEPT, Marks.UNEXPECTED, Marks.UNEXPECTED, KEPT, ABSENT, KEPT);
  }

  @Test
  void aLookOrASkippedMarkWritesNothing() {
    Marks marks = new Marks(NOON, 6);
    marks.add("keys", 1, NOTHING, NOTHING, NOTHING);
    marks.add("keys", 1, 0, NOTHING, 0);
    marks.add("keys", 1, 0, NOTHING, NOTHING);
    marks.add("t", 1, 5, NOTHING, 2);
    marks.add("t", 1, 5, NOTHING, 3);
    marks.add("t", 1, 5, NOTHING, 1);
    assertThat(append(draft(marks)))
        .containsExactly(ABSENT, ABSENT, KEPT, SKIPPED, SKIPPED, ABSENT);
  }

  @Test
  void randomBatchesOfMarksAreReportedAsTheFakeReportsThem() {
    MemoryJournal fake = new MemoryJournal(100);
    fake.open(NAME, EPOCH, new byte[1]);
    for (int batch = 0; batch < 30; batch++) {
      int size = batch % 10 == 9 ? 20_000 : random.nextInt(200);
      int fields = size > 200 && batch > 10 ? Integer.MAX_VALUE : 50;
      Marks marks = new Marks(NOON, size);
      String table = "t";
      for (int i = 0; i < size; i++) {
        table = random.nextInt(size / 4 + 1) == 0 ? "t" + random.nextInt(3) : table;
        marks.add(
            table,
            (random.nextInt(fields) - 1) * 0x9e3779b97f4a7c15L,
            size <= 200 && random.nextInt(9) == 0 ? NOTHING : random.nextInt(Integer.MAX_VALUE),
            random.nextBoolean() ? NOTHING : random.nextInt(Integer.MAX_VALUE),
            i == 0 || random.nextBoolean() ? NOTHING : random.nextInt(i));
      }
      Draft draft = draft(marks);
      Logged last = Iterables.getLast(fake.entries());
      Cursor fakeEnd = new Cursor(EPOCH, last.seq(), last.id());
      assertThat(append(draft))
          .as("batch %d", batch)
          .isEqualTo(((Page) fake.append(fakeEnd, draft).result()).report());
    }
  }

  @Test
  void aTableLastsUntilItsLatestWriteExpires() {
    Assumptions.assumeTrue(kind != Kind.REDIS_AND_MONGO);
    mark("old", 1, NOON);
    mark("renewed", 1, NOON);
    mark("renewed", 2, NOON + 2 * HOUR);
    mark("renewed", 3, NOON);

    await(() -> journal.expire(NAME, NOON - 1));
    assertThat(look("old")).isEqualTo(KEPT);
    await(() -> journal.expire(NAME, NOON + HOUR));
    assertThat(look("old")).isEqualTo(ABSENT);
    assertThat(look("renewed")).isEqualTo(KEPT);
    await(() -> journal.expire(NAME, NOON + 3 * HOUR));
    assertThat(look("renewed")).isEqualTo(ABSENT);
  }

  @Test
  void marksOutliveATrim() {
    mark("t", 1, NOON);
    append(draft("seal"));
    append(draft("flushed", Fence.RAISE, end.seq()));
    assertThat(look("t")).isEqualTo(KEPT);
  }

  private long open(String name, long id) {
    journal = stores.journals().apply(name);
    long epoch = await(() -> journal.open(NAME, id, "first".getBytes(UTF_8))).epoch();
    List<Logged> entries = ((Page) read(Cursor.start(epoch))).entries();
    Logged last = entries.get(entries.size() - 1);
    end = new Cursor(epoch, last.seq(), last.id());
    return epoch;
  }

  /** SQLite deletes so many in steps, after the trim is answered. */
  private void trimMany() {
    for (int i = 0; i < 300; i++) {
      append(draft("a".repeat(100_000)));
    }
    append(draft("seal"));
    append(draft("flushed", Fence.RAISE, end.seq()));
  }

  private int entriesOnDisk() throws SQLException {
    try (Connection file =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("journal.db"));
        PreparedStatement count =
            file.prepareStatement("SELECT count(*) FROM entries WHERE space = ?")) {
      count.setString(1, space);
      return count.executeQuery().getInt(1);
    }
  }

  private Reply read(Cursor cursor) {
    return await(() -> journal.read(cursor));
  }

  private Page offer(Cursor cursor, Draft draft) {
    return (Page) await(() -> journal.append(cursor, draft));
  }

  private byte[] append(Draft draft) {
    byte[] report = offer(end, draft).report();
    assertThat(report).as("the report of an append that must land").isNotNull();
    end = new Cursor(end.epoch(), end.seq() + 1, draft.id());
    return report;
  }

  private void mark(String table, long field, long expiresAt) {
    Marks marks = new Marks(expiresAt, 1);
    marks.add(table, field, 5, NOTHING, NOTHING);
    append(draft(marks));
  }

  /** At field 1. Its far expiry shows that a look renews nothing. */
  private byte look(String table) {
    Marks marks = new Marks(NOON + 100 * HOUR, 1);
    marks.add(table, 1, NOTHING, NOTHING, NOTHING);
    return append(draft(marks))[0];
  }

  private Draft draft(Marks marks) {
    return new Draft(random.nextLong(), new byte[1], marks, Fence.RESPECT, 0, AMPLE_MILLIS, false);
  }

  private Draft draft(String body) {
    return draft(body, Fence.RESPECT, 0);
  }

  private Draft draft(String body, Fence fence, long trimTo) {
    return new Draft(
        random.nextLong(), body.getBytes(UTF_8), Marks.NONE, fence, trimTo, AMPLE_MILLIS, false);
  }

  private static List<String> bodies(Reply reply) {
    return ((Page) reply).entries().stream().map(entry -> new String(entry.body(), UTF_8)).toList();
  }
}
