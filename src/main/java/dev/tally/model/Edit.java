package dev.tally.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
  record Baseline(RowKey.Count row, Map<String, Long> counts, boolean total) implements Edit {
    /** What baselines may ever add to a space. The rest of a long is left for events. */
    public static final long MAX_CARRIED = 9_200_000_000_000_000_000L;

    /** The most that it can add. */
    public long mostCarried() {
      return Counts.of(counts).positiveSum();
    }
  }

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

  /**
   * Brings the rows of format 1 under today's rules.
   *
   * @param after the last row of this stage that is done
   * @param rows how many have been read, in all stages
   */
  record Repair(Stage stage, RowKey.@Nullable Count after, long rows) implements Job {
    public static final Repair START = new Repair(Stage.DAYS, null, 0);

    /** The space comes after its contents, since mending them may be all that it needs. */
    public enum Stage {
      DAYS,
      CONTENTS,
      SPACE,
      IDS;

      /** From 1. */
      public int number() {
        return List.of(values()).indexOf(this) + 1;
      }

      public Stage next() {
        return values()[number()];
      }
    }

    @Override
    public boolean holds(String content, String user) {
      return true;
    }
  }
}
