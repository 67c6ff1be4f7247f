package dev.tally.counter;

import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Ids;
import dev.tally.model.Like;
import dev.tally.model.Outcome;
import dev.tally.model.RowKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The entries between two seals, folded into increments per content id. Once sealed it never
 * changes, so a flush may read it from another thread.
 */
final class Window {
  /** Far more wishes than the backlog admits, so arrivals of different windows never meet. */
  private static final int ARRIVAL_BITS = 26;

  private static final int ROWS_PER_WISH = 3;

  /** One user, content and kind, with its wishes in this window. */
  static final class Pair {
    final RowKey.Pair key;
    final Step first;
    private Step last;
    Like state;
    @Nullable Pair nextOfContent;
    @Nullable Pair nextOfUser;

    private Pair(Step first) {
      key = first.wish.pair();
      this.first = first;
      last = first;
      state = first.wish.prior();
    }
  }

  static final class Step {
    final Entry.Wish wish;
    final long arrival;
    @Nullable Step next;

    private Step(Entry.Wish wish, long arrival) {
      this.wish = wish;
      this.arrival = arrival;
    }
  }

  final long number;
  final Map<String, Increments> contents = new HashMap<>();
  final Map<RowKey.Pair, Pair> pairs = new HashMap<>();
  final Map<String, Pair> pairsByUser = new HashMap<>();
  final Map<String, Edit.Progress> imports = new HashMap<>();
  final List<Edit.Baseline> baselines = new ArrayList<>();
  final List<Edit.Job> jobs = new ArrayList<>();

  /** When its first batch was made, by the clock. */
  long firstTime;

  long bytes;

  /** Its seal entry, once it has one. */
  Journal.@Nullable Cursor seal;

  private final Increments space = new Increments();
  private int wishes;
  private int extraRows;

  Window(long number) {
    this.number = number;
    contents.put(Ids.SPACE, space);
  }

  /** Even a batch that counted nothing must be flushed, or the journal would never shrink. */
  boolean isEmpty() {
    return bytes == 0;
  }

  /** The memory that it holds, in rows of counts. */
  int size() {
    return contents.size()
        - 1
        + ROWS_PER_WISH * wishes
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
    Step step = new Step(wish, (number << ARRIVAL_BITS) + wishes++);
    Increments content = of(wish.content());
    Pair pair = pairs.get(wish.pair());
    if (pair == null) {
      pair = new Pair(step);
      pairs.put(wish.pair(), pair);
      pair.nextOfContent = content.pairs;
      content.pairs = pair;
      pair.nextOfUser = pairsByUser.put(wish.user(), pair);
    } else {
      pair.last.next = step;
      pair.last = step;
    }
    Like before = pair.state;
    pair.state = wish.applyTo(before, step.arrival);
    Outcome outcome = Outcome.of(before, pair.state);
    if (outcome.changed()) {
      Counts change = Like.counts(wish.kind(), outcome.liked());
      content.addWished(change);
      space.addWished(change);
    }
    return outcome;
  }

  /** The outcome of a wish that does not apply. */
  Outcome ignore(Entry.Wish wish) {
    Pair pair = pairs.get(wish.pair());
    Like state = pair != null ? pair.state : wish.prior();
    return Outcome.of(state, state);
  }

  void edit(Edit edit) {
    if (edit instanceof Edit.Tags tags) {
      of(tags.content()).tags = tags.tags();
    } else if (edit instanceof Edit.Baseline baseline) {
      baselines.add(baseline);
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
