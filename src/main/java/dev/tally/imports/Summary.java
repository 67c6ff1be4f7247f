package dev.tally.imports;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What became of a file's lines, and why. */
public final class Summary {
  private static final int MAX_REASONS = 30;
  private static final int EXAMPLES_PER_REASON = 10;

  private final @Nullable Consumer<String> everyBadLine;
  private final Map<String, Long> repeated = new LinkedHashMap<>();
  private final Map<String, Long> skipped = new LinkedHashMap<>();
  private final Map<String, Long> bad = new LinkedHashMap<>();
  private final List<String> examples = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private long applied;
  private long understood;

  /** Passes each bad line to {@code everyBadLine} as it is met, if that is given. */
  public Summary(@Nullable Consumer<String> everyBadLine) {
    this.everyBadLine = everyBadLine;
  }

  void applied(long count) {
    applied += count;
    understood += count;
  }

  void repeated(String reason, long count) {
    repeated.merge(reason, count, Long::sum);
    understood += count;
  }

  /** A good record that the counting rules leave out. */
  void uncounted(String reason) {
    skipped(reason);
    understood++;
  }

  /** A line that is no record, such as a totals row. */
  void skipped(String reason) {
    skipped.merge(reason, 1L, Long::sum);
  }

  void bad(long line, BadLine fault) {
    // The service's reasons may quote a value, so there can be any number of them.
    boolean listed = bad.size() < MAX_REASONS || bad.containsKey(fault.reason());
    long count = bad.merge(listed ? fault.reason() : "other faults", 1L, Long::sum);
    String message = "line " + line + ": " + fault.getMessage();
    if (everyBadLine != null) {
      everyBadLine.accept(message);
    }
    if (count <= EXAMPLES_PER_REASON) {
      examples.add(message);
    }
  }

  void note(String note) {
    notes.add(note);
  }

  /** Why the file yielded nothing, or null if it yielded something. */
  @Nullable String whyNothing() {
    if (understood > 0) {
      return null;
    }
    return examples.isEmpty() ? "the file has no rows" : examples.get(0);
  }

  /** The bad lines that have not been passed on yet: the first few of each reason. */
  public List<String> badLines() {
    if (everyBadLine != null) {
      return List.of();
    }
    List<String> lines = new ArrayList<>(examples);
    long more = sum(bad) - examples.size();
    if (more > 0) {
      lines.add(String.format(Locale.ROOT, "and %,d more; --verbose lists them all", more));
    }
    return lines;
  }

  List<String> report(long lines, boolean dryRun) {
    List<String> report = new ArrayList<>();
    long left = sum(skipped) + sum(bad);
    report.add(
        dryRun
            ? String.format(
                Locale.ROOT,
                "Read %,d lines: %,d to send, %,d skipped. Nothing was changed.",
                lines,
                applied,
                left)
            : String.format(
                Locale.ROOT,
                "Read %,d lines: %,d applied, %,d repeated, %,d skipped.",
                lines,
                applied,
                sum(repeated),
                left));
    repeated.forEach((reason, count) -> report.add(row(count, "repeated", reason)));
    skipped.forEach((reason, count) -> report.add(row(count, "skipped", reason)));
    bad.forEach((reason, count) -> report.add(row(count, "skipped", reason)));
    report.addAll(notes);
    return report;
  }

  private static String row(long count, String fate, String reason) {
    return String.format(Locale.ROOT, "%,12d %s: %s", count, fate, reason);
  }

  private static long sum(Map<String, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
