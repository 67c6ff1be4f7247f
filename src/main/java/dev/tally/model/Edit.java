package dev.tally.model;

import java.util.List;
import java.util.Map;

/** A change that is not counted but set. */
public sealed interface Edit permits Edit.Tags, Edit.Baseline, Edit.Progress, Job {
  <R> R accept(Visitor<R> visitor);

  interface Visitor<R> {
    R tags(Tags tags);

    R baseline(Baseline baseline);

    R progress(Progress progress);

    R job(Job job);
  }

  /** Whether it depends on stored rows, and so takes effect only in a flush. */
  boolean needsFlush();

  /** The most that it can add to the sums of its space. */
  default long mostCarried() {
    return 0;
  }

  record Tags(String content, List<String> tags) implements Edit {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.tags(this);
    }

    @Override
    public boolean needsFlush() {
      return false;
    }
  }

  /**
   * Counts carried over from another system.
   *
   * @param row the content or space, for all time or one past day
   * @param counts a measure that is left out stays
   * @param total whether the numbers are the counts wanted now, baseline included
   */
  record Baseline(RowKey.Count row, Map<Measure, Long> counts, boolean total) implements Edit {
    /** What baselines may ever add to a space. The rest of a long is left for events. */
    public static final long MAX_CARRIED = 9_200_000_000_000_000_000L;

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.baseline(this);
    }

    @Override
    public boolean needsFlush() {
      return true;
    }

    @Override
    public long mostCarried() {
      return Counts.of(counts).positiveSum();
    }
  }

  /** How far an import has got. */
  record Progress(String name, long lines, String digest) implements Edit {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.progress(this);
    }

    @Override
    public boolean needsFlush() {
      return false;
    }
  }
}
