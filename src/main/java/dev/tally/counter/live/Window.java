package dev.tally.counter.live;

import com.google.common.math.LongMath;
import dev.tally.counter.node.Admission;
import dev.tally.counter.node.Limits;
import dev.tally.journal.BatchItem;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Job;
import dev.tally.model.Measure;
import dev.tally.store.Flush;
import dev.tally.store.Row;
import it.unimi.dsi.fastutil.longs.Long2LongArrayMap;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entries between two seals, folded into changes of rows. Once sealed it never changes. */
public final class Window {
  private static final int ROWS_PER_WISH = 3;

  private final long number;
  private final Rollup counts = new Rollup();
  private final WindowLikes likes;
  private final Map<String, Edit.Progress> imports = new HashMap<>();
  private final List<Edit.Baseline> baselines = new ArrayList<>();
  private final List<Flush.Queued> jobs = new ArrayList<>();
  private final Long2LongMap batches = new Long2LongArrayMap();
  private final Map<List<String>, Long> setAt = new HashMap<>();
  private long firstTime;
  private long bytes;
  private long mostCarried;
  private long added;

  /** What its wishes and edits hold beyond their fixed size, in rows. */
  private int textRows;

  private Journal.@Nullable Cursor seal;

  Window(long number) {
    this.number = number;
    likes = new WindowLikes(number);
  }

  void addBatch(Entry.Batch batch, int size) {
    firstTime = isEmpty() ? batch.time() : firstTime;
    bytes += size;
    batches.put(batch.writer(), batch.number());
  }

  /** The number of the writer's last batch here, or 0. */
  public long lastBatch(long writer) {
    return batches.get(writer);
  }

  /**
   * Edits that are appended again come in any order, so of two that set one thing the later wins.
   */
  private boolean isLatest(List<String> target, long time, long rank) {
    if (rank < setAt.getOrDefault(target, 0L)) {
      return false;
    }
    setAt.merge(target, Math.min(time, rank), Math::max);
    return true;
  }

  WindowLikes.Step wish(BatchItem.Wish wish, boolean isNewPair) {
    WindowLikes.Step step = likes.add(wish, isNewPair);
    textRows +=
        Limits.rowsOfText(wish.content().length() + wish.user().length() + wish.kind().length());
    counts.wish(wish, step.before(), step.state(), 1);
    return step;
  }

  void add(BatchItem.Add add) {
    added += Math.abs(add.by());
    counts.count(add.content(), add.when(), Counts.of(Measure.ofCounter(add.counter()), add.by()));
  }

  void edit(Edit edit, long time, long rank) {
    textRows += Limits.rowsOfText(edit.textLength());
    mostCarried = LongMath.saturatedAdd(mostCarried, edit.mostCarried());
    edit.accept(
        new Edit.Visitor<Object>() {
          @Override
          public Object describe(Edit.Describe all) {
            counts.describe(
                new Edit.Describe(
                    all.content(),
                    latest("tags", all, all.tags()),
                    latest("title", all, all.title()),
                    latest("hidden", all, all.hidden())));
            return all;
          }

          private <T> @Nullable T latest(String part, Edit.Describe of, @Nullable T value) {
            return value != null && isLatest(List.of(part, of.content()), time, rank)
                ? value
                : null;
          }

          @Override
          public Object baseline(Edit.Baseline baseline) {
            return baselines.add(baseline);
          }

          @Override
          public Object progress(Edit.Progress progress) {
            if (isLatest(List.of("import", progress.name()), time, rank)) {
              imports.put(progress.name(), progress);
            }
            return progress;
          }

          @Override
          public Object job(Job job) {
            return jobs.add(new Flush.Queued(number, job));
          }
        });
  }

  void seal(Journal.Cursor entry) {
    seal = entry;
    counts.freeze();
  }

  /** A total as it will be once this window is flushed. */
  Row.Count addTo(Row.Count row) {
    return row.upTo() < number ? counts.applyTo(row, number) : row;
  }

  /** Even a batch that counted nothing must be flushed, or the journal would never shrink. */
  public boolean isEmpty() {
    return bytes == 0;
  }

  /** The memory that it holds, in rows of counts. */
  public int size() {
    return counts.size()
        + ROWS_PER_WISH * likes.steps().size()
        + textRows
        + setAt.size()
        + baselines.size()
        + imports.size();
  }

  Admission.Held held() {
    return isEmpty() ? Admission.Held.NOTHING : new Admission.Held(size(), bytes, 0, firstTime);
  }

  public long number() {
    return number;
  }

  /** Its seal entry, once it has one. */
  public Journal.@Nullable Cursor seal() {
    return seal;
  }

  public Rollup counts() {
    return counts;
  }

  WindowLikes likes() {
    return likes;
  }

  public Map<String, Edit.Progress> imports() {
    return imports;
  }

  public List<Edit.Baseline> baselines() {
    return baselines;
  }

  public List<Flush.Queued> jobs() {
    return jobs;
  }

  /** How far its counters can have taken any sum. */
  public long added() {
    return added;
  }

  /** The most that its baselines and counters can add. */
  long mostCarried() {
    return LongMath.saturatedAdd(mostCarried, added);
  }
}
