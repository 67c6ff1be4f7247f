package dev.tally.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Store.Chunk;
import dev.tally.store.Store.Note;
import dev.tally.store.Store.Put;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoreContractTest extends EveryBackend {
  private final Store store = stores.store();
  private final Samples samples = new Samples();

  @Test
  void theFirstHeadOfferedIsTheOneThatAllGet() {
    List<Head> offered = Stream.generate(() -> samples.head(0)).limit(8).toList();
    List<Head> got =
        await(
            () ->
                Future.all(offered.stream().map(head -> store.create(space, head)).toList())
                    .map(all -> all.<Head>list()));
    assertThat(got).containsOnly(got.get(0)).isSubsetOf(offered);
    assertThat(await(store::spaces)).contains(space).doesNotContain(neighbour);
  }

  @Test
  void aHeadIsSwappedOnlyForItsNextVersion() {
    assertThat(await(() -> store.swap(space, samples.head(1)))).isFalse();
    await(() -> store.create(space, samples.head(0)));
    for (long version = 1; version < 10; version++) {
      Head next = samples.head(version);
      assertThat(await(() -> store.swap(space, samples.head(next.version() + 1)))).isFalse();
      assertThat(await(() -> store.swap(space, next))).isTrue();
      assertThat(await(() -> store.swap(space, samples.head(next.version())))).isFalse();
      assertThat(await(() -> store.create(space, samples.head(0)))).isEqualTo(next);
    }
  }

  @Test
  void oneOfManyRivalsStoresEachVersionOfANote() {
    assertThat(await(() -> store.swapNote(note(space, 2, "early")))).isFalse();
    for (long version : List.of(1L, 2L, 3L)) {
      List<Note> rivals =
          IntStream.range(0, 8).mapToObj(i -> note(space, version, "é" + i)).toList();
      List<Boolean> won =
          await(
              () ->
                  Future.all(rivals.stream().map(store::swapNote).toList())
                      .map(all -> all.<Boolean>list()));
      assertThat(won).containsOnlyOnce(true);
      assertThat(await(() -> store.swapNote(note(space, 1, "late")))).isFalse();
      assertThat(await(() -> store.swapNote(note(space, version + 2, "early")))).isFalse();
      assertThat(await(() -> store.notes(space))).containsExactly(rivals.get(won.indexOf(true)));
    }
  }

  @Test
  void notesAreReadByPrefixInOrder() {
    for (String key : List.of("/~", "/a", "/", "/B", "0", ".", "/a/b")) {
      await(() -> store.swapNote(note(space + key, 1, key)));
    }
    assertThat(await(() -> store.notes(space + "/")))
        .map(note -> note.body().toString())
        .containsExactly("/", "/B", "/a", "/a/b", "/~");
    assertThat(await(() -> store.notes(space + "/%"))).isEmpty();
  }

  private static Note note(String key, long version, String body) {
    return new Note(key, version, Buffer.buffer(body));
  }

  @Test
  void oneOfManyConcurrentSwapsWins() {
    await(() -> store.create(space, samples.head(0)));
    List<Head> rivals = Stream.generate(() -> samples.head(1)).limit(8).toList();
    List<Boolean> won =
        await(
            () ->
                Future.all(rivals.stream().map(head -> store.swap(space, head)).toList())
                    .map(all -> all.<Boolean>list()));
    assertThat(won).containsOnlyOnce(true);
    assertThat(await(() -> store.create(space, samples.head(0))))
        .isEqualTo(rivals.get(won.indexOf(true)));
  }

  @Test
  void aChunkOfFourMegabytesMayBePutTwiceAndComesBackWhole() {
    byte[] bytes = new byte[4 << 20];
    samples.random.nextBytes(bytes);
    bytes[0] = Encoder.FORMAT_TAG;
    Chunk chunk = new Chunk(3, -5, 1);
    await(() -> store.putChunk(space, chunk, bytes));
    await(() -> store.putChunk(space, chunk, bytes));
    assertThat(chunk(space, chunk).orElseThrow()).isEqualTo(bytes);
    assertThat(chunk(space, new Chunk(3, -5, 0))).isEmpty();
    assertThat(chunk(space, new Chunk(3, 5, 1))).isEmpty();
    assertThat(chunk(neighbour, chunk)).isEmpty();
  }

  @Test
  void chunksAreDroppedUpToAWindowInOneSpace() {
    List<Chunk> chunks =
        Stream.of(9, 16, 17, 100, 256).map(upTo -> new Chunk(upTo, -1, 0)).toList();
    for (Chunk chunk : chunks) {
      await(() -> store.putChunk(space, chunk, new byte[1]));
      await(() -> store.putChunk(neighbour, chunk, new byte[1]));
    }
    await(() -> store.dropChunks(space, 16));
    assertThat(chunks)
        .filteredOn(chunk -> chunk(space, chunk).isPresent())
        .isEqualTo(chunks.subList(2, 5));
    assertThat(chunks).allMatch(chunk -> chunk(neighbour, chunk).isPresent());
  }

  @Test
  void everyKindOfRowComesBackAsItWasWrittenAndRewritten() {
    List<RowKey> keys = keys(1500);
    assertThat(get(space, keys)).isEmpty();
    for (long upTo : new long[] {1, 2, 1L << 36}) {
      List<Row> rows = rows(keys, upTo);
      apply(rows, upTo == 1);
      assertThat(get(space, keys)).hasSameSizeAs(rows).containsAll(rows);
    }
    assertThat(get(neighbour, keys)).isEmpty();
  }

  @Test
  void aLateOrRepeatedWriteChangesNoRowAndStopsNoOther() {
    List<RowKey> keys = keys(60);
    List<Row> first = rows(keys.subList(0, 30), 4);
    List<Row> second = rows(keys.subList(0, 30), 6);
    apply(first, true);
    apply(second, false);

    List<Row> late = rows(keys, 4);
    apply(late, true);
    apply(rows(keys.subList(0, 30), 5), false);
    apply(second, false);
    assertThat(get(space, keys)).containsAll(second).containsAll(late.subList(30, keys.size()));
  }

  @Test
  void anEmptiedLikeKeepsItsGuard() {
    RowKey.Pair key = samples.pair();
    Row liked =
        new Row.Liked(
            key,
            "a",
            "ann",
            new Like.Held(Measure.LIKES.name(), new Place(5, 1), OptionalInt.of(0), true),
            5,
            1);
    Row unliked = new Row.Unliked(key, 6, 2);
    apply(List.of(liked), true);
    apply(List.of(unliked), false);
    apply(List.of(liked), true);
    assertThat(get(space, List.of(key))).containsExactly(unliked);
  }

  @Test
  void manyLikesThatEndAlikeEachKeepTheirGuard() {
    List<RowKey.Pair> keys = Stream.generate(samples::pair).limit(50).toList();
    Like.Held held = new Like.Held(Measure.LIKES.name(), new Place(5, 1), OptionalInt.of(0), true);
    Row newer = new Row.Liked(keys.get(0), "a", "ann", held, 9, 3);
    apply(List.of(newer), true);
    apply(keys.stream().<Row>map(key -> new Row.Liked(key, "a", "bo", held, 5, 1)).toList(), true);
    List<Row> ended = keys.stream().<Row>map(key -> new Row.Unliked(key, 6, 2)).toList();

    apply(ended, false);

    assertThat(get(space, List.copyOf(keys)))
        .hasSize(50)
        .contains(newer)
        .containsAll(ended.subList(1, 50));
  }

  @Test
  void askingForNothingOrWritingNothingIsAllowed() {
    apply(List.of(), true);
    assertThat(get(space, List.of())).isEmpty();
  }

  private List<RowKey> keys(int tries) {
    return IntStream.range(0, tries).mapToObj(i -> samples.row(0).key()).distinct().toList();
  }

  private List<Row> rows(List<RowKey> keys, long upTo) {
    return keys.stream().map(key -> samples.row(key, upTo)).toList();
  }

  private void apply(List<Row> rows, boolean areNew) {
    await(() -> store.apply(space, rows.stream().map(row -> new Put(row, areNew)).toList()));
  }

  private List<Row> get(String from, List<RowKey> keys) {
    return await(() -> store.get(from, keys));
  }

  private Optional<byte[]> chunk(String from, Chunk chunk) {
    return await(() -> store.getChunk(from, chunk));
  }
}
