package dev.tally.model;

import java.util.List;
import java.util.Map;

/** A change that is not counted but set. */
public sealed interface Edit {
  record Tags(String content, List<String> tags) implements Edit {}

  /**
   * Counts carried over from another system.
   *
   * @param row the content or space, for all time or one past day
   * @param counts by measure; one that is left out stays
   * @param total whether the numbers are the counts wanted now, baseline included
   */
  record Baseline(RowKey.Count row, Map<String, Long> counts, boolean total) implements Edit {}

  /** How far an import has got. */
  record Progress(String name, long lines, String digest) implements Edit {}

  /** An edit of any number of likes, which the flusher carries out a page per flush. */
  sealed interface Job extends Edit {
    /** Whether a like must wait until this job is done. */
    boolean holds(String content, String user);
  }

  record Merge(String content, String into) implements Job {
    @Override
    public boolean holds(String liked, String user) {
      return liked.equals(content) || liked.equals(into);
    }
  }

  record Delete(String content) implements Job {
    @Override
    public boolean holds(String liked, String user) {
      return liked.equals(content);
    }
  }

  record Erase(String user) implements Job {
    @Override
    public boolean holds(String content, String liker) {
      return liker.equals(user);
    }
  }
}
