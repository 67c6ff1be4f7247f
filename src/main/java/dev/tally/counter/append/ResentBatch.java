package dev.tally.counter.append;

import dev.tally.journal.BatchItem;
import dev.tally.journal.BatchMarks;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.journal.Marks;
import dev.tally.model.Like;
import dev.tally.model.RowKey;
import dev.tally.store.Traits;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * One entry that stands for several batches which the journal has lost. Views keep the outcomes
 * that were answered, wishes and edits keep their order in time, and keys are tested again, since a
 * retry may have counted on another node meanwhile.
 */
final class ResentBatch {
  private static final int MAX_ITEMS = 10_000;
  private static final int MAX_BYTES = 1 << 20;

  private record Lost(Entry.Batch batch, Marks marks, SentBatches.Sent sent) {}

  private final Traits traits;
  private final List<Lost> lost = new ArrayList<>();
  private long lastNumber;

  /** Takes as many from the start as fit one entry. */
  ResentBatch(Traits traits, Iterable<SentBatches.Sent> missing) {
    this.traits = traits;
    int items = 0;
    int bytes = 0;
    for (SentBatches.Sent sent : missing) {
      if (items >= MAX_ITEMS || bytes >= MAX_BYTES) {
        break;
      }
      lastNumber = sent.number();
      if (sent.body().length > 0) {
        Entry.Batch batch = (Entry.Batch) Entry.decode(sent.body());
        lost.add(new Lost(batch, Marks.unpack(sent.marks()), sent));
        items += batch.items().size();
        bytes += sent.bytes();
      }
    }
  }

  /** Those whose stored rows {@link #build} needs. */
  List<RowKey.Pair> pairs() {
    return lost.stream()
        .flatMap(each -> each.batch().items().stream())
        .filter(BatchItem.Wish.class::isInstance)
        .map(item -> pair((BatchItem.Wish) item))
        .distinct()
        .toList();
  }

  /** A store that was replaced may have another secret. */
  private RowKey.Pair pair(BatchItem.Wish wish) {
    return traits.pair(wish.content(), wish.user(), wish.kind());
  }

  /**
   * @param life the journal's now
   */
  BatchBuilder.Built build(long writer, long now, long life, Function<RowKey.Pair, Like> priors) {
    List<BatchMarks.Key> keys = new ArrayList<>();
    List<BatchItem> items = new ArrayList<>();
    for (Lost each : lost) {
      BatchMarks.Report report = new BatchMarks.Report(each.batch(), each.sent().report());
      Int2IntMap nextKeys = new Int2IntOpenHashMap();
      for (int i = 0; i < each.batch().items().size(); i++) {
        BatchItem first = each.batch().items().get(i);
        BatchItem item =
            first instanceof BatchItem.Wish wish && each.sent().yielded().get(i)
                ? wish.voided()
                : first;
        boolean applied = report.isNew(item.key());
        // Where it first landed, its key's mark is its own.
        int key =
            !applied || item.key() == BatchItem.NO_KEY || each.sent().life() == life
                ? BatchItem.NO_KEY
                : nextKeys.computeIfAbsent(
                    item.key(),
                    (int old) -> {
                      keys.add(BatchMarks.key(each.batch(), each.marks(), old));
                      return keys.size() - 1;
                    });
        List<BatchItem> again = item.accept(new Again(report, key, each.batch().time(), priors));
        items.addAll(applied ? again : List.of());
      }
    }
    BatchMarks marks = new BatchMarks(now, keys, items.size());
    lost.forEach(each -> marks.restoreViews(each.batch(), each.marks(), each.sent().report()));
    return new BatchBuilder.Built(
        new Entry.Batch(writer, lastNumber, now, keys.size(), items),
        marks.marks(),
        Journal.Fence.RESPECT);
  }

  /** What an item becomes. */
  private final class Again implements BatchItem.Visitor<List<BatchItem>> {
    private final BatchMarks.Report report;
    private final int key;
    private final long time;
    private final Function<RowKey.Pair, Like> priors;

    Again(BatchMarks.Report report, int key, long time, Function<RowKey.Pair, Like> priors) {
      this.report = report;
      this.key = key;
      this.time = time;
      this.priors = priors;
    }

    @Override
    public List<BatchItem> view(BatchItem.View view) {
      return List.of(report.judge(key, view.content(), view.when(), view.rule()));
    }

    @Override
    public List<BatchItem> judged(BatchItem.Judged view) {
      throw new IllegalStateException("only a first append is kept");
    }

    @Override
    public List<BatchItem> wish(BatchItem.Wish wish) {
      BatchItem again = wish.again(key, pair(wish), priors.apply(pair(wish)));
      return wish.hasViewMarks()
          ? List.of(report.judge(key, wish.content(), wish.when(), BatchItem.Rule.ONCE), again)
          : List.of(again);
    }

    @Override
    public List<BatchItem> add(BatchItem.Add add) {
      return List.of(new BatchItem.Add(key, add.content(), add.when(), add.counter(), add.by()));
    }

    @Override
    public List<BatchItem> edited(BatchItem.Edited edited) {
      return List.of(new BatchItem.Edited(key, edited.edit(), time));
    }
  }
}
