package dev.tally.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tally.journal.BatchItem;
import dev.tally.journal.Entry;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Moment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EncodingTest {
  private final Samples samples = new Samples();

  @Test
  void numbersOfEveryWidthComeBack() {
    long[] numbers =
        LongStream.range(0, 64)
            .flatMap(bit -> LongStream.of((1L << bit) - 1, 1L << bit, -(1L << bit), ~(1L << bit)))
            .toArray();
    Encoder out = new Encoder(0);
    Arrays.stream(numbers).forEach(number -> out.number(number).fixed(number));
    Decoder in = new Decoder(out.toBytes());
    for (long number : numbers) {
      assertThat(List.of(in.number(), in.fixed())).containsOnly(number);
    }
    assertThat(in.hasMore()).isFalse();
  }

  @Test
  void entriesHeadsAndRecordsComeBack() {
    for (int i = 0; i < 2000; i++) {
      Entry entry = entry();
      assertThat(Entry.decode(entry.encode())).isEqualTo(entry);
      Head head = samples.head(i);
      assertThat(Head.decode(head.encode())).isEqualTo(head);
      List<Store.Put> puts =
          samples.some(() -> new Store.Put(samples.row(7), samples.random.nextBoolean()));
      Encoder chunk = new Encoder(1).format();
      puts.forEach(put -> RowCodec.write(put, chunk));
      assertThat(RowCodec.read(chunk.toBytes(), 7)).containsExactlyElementsOf(puts);
    }
  }

  @Test
  void anEntryThatIsCutShortIsNeverTakenForAnother() {
    for (int i = 0; i < 2000; i++) {
      byte[] whole = entry().encode();
      byte[] cut = Arrays.copyOf(whole, samples.random.nextInt(whole.length));
      assertThatThrownBy(() -> Entry.decode(cut)).isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @Test
  void damagedBytesNeverExhaustTheHeap() {
    int refused = 0;
    for (int i = 0; i < 5000; i++) {
      byte[] bytes = entry().encode();
      int at = samples.random.nextInt(bytes.length);
      // A run of high bytes turns a length into a huge one.
      Arrays.fill(bytes, at, Math.min(bytes.length, at + i % 5), (byte) (0x80 | i * 2));
      Throwable thrown = catchThrowable(() -> Entry.decode(bytes));
      if (thrown != null) {
        assertThat(thrown).isInstanceOf(RuntimeException.class);
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void anUnknownEntryNamesTheLikelyCause() {
    assertThatThrownBy(() -> Entry.decode(new byte[] {'?'})).hasMessageContaining("newer Tally");
  }

  private Entry entry() {
    return switch (samples.random.nextInt(8)) {
      case 0 -> new Entry.Seal(samples.count());
      case 1 -> new Entry.Flushed(samples.flush());
      case 2 -> new Entry.Awaited(samples.count());
      case 3 -> new Entry.RulesChanged();
      default ->
          new Entry.Batch(
              samples.random.nextLong(),
              samples.count(),
              samples.time(),
              samples.random.nextInt(9),
              samples.some(this::item));
    };
  }

  private BatchItem item() {
    int key = samples.random.nextInt(BatchItem.NO_KEY, 200);
    Moment day =
        new Moment(samples.pick(Samples.DAYS), samples.random.nextInt(Moment.NO_QUARTER, 1));
    Like prior = new Like(samples.random.nextBoolean() ? null : samples.held(), samples.time());
    return switch (samples.random.nextInt(5)) {
      case 3 -> new BatchItem.Add(key, samples.text(), day, samples.text(), samples.count());
      case 0 ->
          new BatchItem.View(
              key,
              samples.text(),
              day,
              samples.pick(
                  List.of(
                      BatchItem.Rule.NO_VIEWER, BatchItem.Rule.ALWAYS, BatchItem.Rule.COOLDOWN)));
      case 1 -> new BatchItem.Edited(key, edit(), samples.time());
      case 2 ->
          new BatchItem.Judged(
              key,
              samples.text(),
              day,
              samples.random.nextBoolean(),
              samples.random.nextBoolean(),
              samples.random.nextBoolean());
      default ->
          new BatchItem.Wish(
              key,
              samples.text(),
              day,
              samples.pair(),
              samples.text(),
              samples.kind(),
              samples.random.nextBoolean(),
              samples.time(),
              samples.random.nextBoolean(),
              samples.random.nextBoolean() ? Like.ON_ARRIVAL : samples.time(),
              samples.random.nextBoolean() ? null : samples.held(),
              prior);
    };
  }

  private Edit edit() {
    return samples.pick(
        List.of(
            Edit.Describe.tags(samples.text(), samples.some(samples::text)),
            new Edit.Describe(samples.text(), null, samples.text(), samples.random.nextBoolean()),
            new Edit.Baseline(
                samples.countKey(), samples.counts().measures(), samples.random.nextBoolean()),
            new Edit.Progress(samples.text(), samples.count(), samples.text()),
            samples.job()));
  }
}
