package dev.tally.model;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change that is not counted but set. */
public sealed interface Edit permits Edit.Describe, Edit.Baseline, Edit.Progress, Job {
  <R> R accept(Visitor<R> visitor);

  interface Visitor<R> {
    R describe(Describe describe);

    R baseline(Baseline baseline);

    R progress(Progress progress);

    R job(Job job);
  }

  /** About the memory that it takes, in characters. */
  default int textLength() {
    return Ids.MAX_CONTENT_BYTES;
  }

  /** Whether it depends on stored rows, and so takes effect only in a flush. */
  boolean needsFlush();

  /** The most that it can add to the sums of its space. */
  default long mostCarried() {
    return 0;
  }

  /** Sets parts of a {@link Description}. A null leaves that part as it is. */
  record Describe(
      String content, @Nullable List<String> tags, @Nullable String title, @Nullable Boolean hidden)
      implements Edit {
    public static Describe tags(String content, List<String> tags) {
      return new Describe(content, tags, null, null);
    }

    public static Describe all(String content, Description all) {
      return new Describe(content, all.tags(), all.title(), all.hidden());
    }

    @Override
    public int textLength() {
      return content.length()
          + (title == null ? 0 : title.length())
          + (tags == null ? 0 : tags.stream().mapToInt(tag -> 32 + tag.length()).sum());
    }

    public Description applyTo(Description before) {
      return Description.of(
          requireNonNullElse(tags, before.tags()),
          requireNonNullElse(title, before.title()),
          requireNonNullElse(hidden, before.hidden()));
    }

    public Describe then(Describe next) {
      return new Describe(
          content,
          next.tags != null ? next.tags : tags,
          next.title != null ? next.title : title,
          next.hidden != null ? next.hidden : hidden);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.describe(this);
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
    /** What baselines and counters may ever add to a space. The rest of a long is for events. */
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
    public int textLength() {
      return row.id().length() + 128 * counts.size();
    }

    @Override
    public long mostCarried() {
      return Counts.of(counts).reach();
    }
  }

  /** How far an import has got. */
  record Progress(String name, long lines, String digest) implements Edit {
    /** The name under which an upgrade records its time, if the space had imports in format 1. */
    public static final String UPGRADE = "format-1";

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
