package dev.tally.counter.live;

import com.google.common.math.LongMath;
import dev.tally.journal.Entry;
import dev.tally.journal.Journal;
import dev.tally.model.Edit;
import dev.tally.model.Ids;
import dev.tally.model.Like;
import dev.tally.model.Outcome;
import dev.tally.store.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The entries between two seals, folded into increments per content id. Once sealed it never
 * changes, so a flush may read it from another thread.
 */
public final class Window {
  private static final int ROWS_PER_WISH = 3;

  public final long number;
  public final Map<String, Increments> contents = new HashMap<>();
  final WindowLikes wishes;
  public final Map<String, Edit.Progress> imports = new HashMap<>();
  public final List<Edit.Baseline> baselines = new ArrayList<>();
  public final List<Edit.Job> jobs = new ArrayList<>();

  /** When its first batch was made, by the clock. */
  long firstTime;

  long bytes;

  /** The most that its baselines can add. */
  long mostCarried;

  /** Its seal entry, once it has one. */
  public Journal.@Nullable Cursor seal;

  private final Increments space = new Increments();
  private int extraRows;

  Window(long number) {
    this.number = number;
    wishes = new WindowLikes(number);
    contents.put(Ids.SPACE, space);
  }

  /** Even a batch that counted nothing must be flushed, or the journal would never shrink. */
  public boolean isEmpty() {
    return bytes == 0;
  }

  /** The memory that it holds, in rows of counts. */
  public int size() {
    return contents.size()
        - 1
        + ROWS_PER_WISH * wishes.steps().size()
        + extraRows
        + baselines.size()
        + imports.size();
  }

  void view(
      String content, int day, boolean counted, boolean contentVisitor, boolean spaceVisitor) {
    if ((counted || contentVisitor) && of(content).addView(day, counted, contentVisitor)) {
      extraRows++;
    }
    if (counted || spaceVisitor) {
      space.addView(day, counted, spaceVisitor);
    }
  }

  Outcome wish(Entry.Wish wish) {
    Increments content = of(wish.content());
    Outcome outcome = wishes.add(wish, content);
    if (outcome.changed()) {
      content.addWished(wish.kind(), outcome.liked());
      space.addWished(wish.kind(), outcome.liked());
    }
    return outcome;
  }

  /** The outcome of a wish that does not apply. */
  Outcome ignore(Entry.Wish wish) {
    WindowLikes.Step latest = wishes.latest(wish.pair());
    Like state = latest != null ? latest.state() : wish.prior();
    return Outcome.of(state, state);
  }

  /** An all-time row as it will be once this window is flushed. */
  Row.Count addTo(Row.Count row) {
    Increments increments = row.upTo() < number ? contents.get(row.key().content()) : null;
    return increments == null ? row : increments.addTo(row, number);
  }

  void edit(Edit edit) {
    if (edit instanceof Edit.Tags tags) {
      of(tags.content()).tags = tags.tags();
    } else if (edit instanceof Edit.Baseline baseline) {
      baselines.add(baseline);
      mostCarried = LongMath.saturatedAdd(mostCarried, baseline.mostCarried());
    } else if (edit instanceof Edit.Progress progress) {
      imports.put(progress.name(), progress);
    } else if (edit instanceof Edit.Job job) {
      jobs.add(job);
    }
  }

  private Increments of(String content) {
    return contents.computeIfAbsent(content, id -> new Increments());
  }
}
