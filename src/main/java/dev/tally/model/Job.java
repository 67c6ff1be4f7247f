package dev.tally.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An edit of any number of rows, which is carried out a page in each flush. */
public sealed interface Job extends Edit {
  /** Whether a like must wait until this job is done. */
  boolean holds(String content, String user);

  /** What was done, for the log. It names no user. */
  String account();

  <R> R match(Cases<R> cases);

  interface Cases<R> {
    R merge(Merge merge);

    R delete(Delete delete);

    R erase(Erase erase);

    R mergeUser(MergeUser merge);

    R repair(Repair repair);

    R rebuild(Rebuild rebuild);
  }

  @Override
  default <R> R accept(Visitor<R> visitor) {
    return visitor.job(this);
  }

  @Override
  default boolean needsFlush() {
    return true;
  }

  record Merge(String content, String into) implements Job {
    @Override
    public boolean holds(String liked, String user) {
      return liked.equals(content) || liked.equals(into);
    }

    @Override
    public <R> R match(Cases<R> cases) {
      return cases.merge(this);
    }

    @Override
    public String account() {
      return "merged " + content + " into " + into;
    }
  }

  record Delete(String content) implements Job {
    @Override
    public boolean holds(String liked, String user) {
      return liked.equals(content);
    }

    @Override
    public <R> R match(Cases<R> cases) {
      return cases.delete(this);
    }

    @Override
    public String account() {
      return "deleted " + content;
    }
  }

  record Erase(String user) implements Job {
    @Override
    public boolean holds(String content, String liker) {
      return liker.equals(user);
    }

    @Override
    public <R> R match(Cases<R> cases) {
      return cases.erase(this);
    }

    @Override
    public String account() {
      return "erased a user";
    }
  }

  record MergeUser(String user, String into) implements Job {
    @Override
    public boolean holds(String content, String liker) {
      return liker.equals(user) || liker.equals(into);
    }

    @Override
    public <R> R match(Cases<R> cases) {
      return cases.mergeUser(this);
    }

    @Override
    public String account() {
      return "merged a user into another";
    }
  }

  /**
   * Works out again what rows derive from their counts, after the rules for that have changed.
   *
   * @param inDays whether it is still in the days, which come before the contents
   * @param after the last row of those that is done
   */
  record Rebuild(Set<Part> parts, boolean inDays, RowKey.@Nullable Count after) implements Job {
    public enum Part {
      SCORES,
      TRENDING,
      /** Only format 1 lacks the totals of tags. */
      TAGS
    }

    public static Rebuild of(Set<Part> parts) {
      return new Rebuild(parts, parts.contains(Part.SCORES), null);
    }

    /** Whether it has passed this content. */
    public boolean hasPassed(String content) {
      return !inDays && after != null && Ids.ORDER.compare(content, after.id()) <= 0;
    }

    @Override
    public boolean holds(String content, String user) {
      return false;
    }

    @Override
    public <R> R match(Cases<R> cases) {
      return cases.rebuild(this);
    }

    @Override
    public String account() {
      return "rebuilt the scores";
    }
  }

  /**
   * Brings the rows of format 1 under today's rules.
   *
   * @param after the last row of this stage that is done
   * @param rows how many have been read, in all stages
   * @param lastDay the latest day that they have had
   */
  record Repair(Stage stage, RowKey.@Nullable Count after, long rows, int lastDay) implements Job {
    public static final Repair START = new Repair(Stage.DAYS, null, 0, Period.FIRST_DAY - 1);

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

    @Override
    public <R> R match(Cases<R> cases) {
      return cases.repair(this);
    }

    @Override
    public String account() {
      return "repaired the rows of format 1";
    }
  }
}
