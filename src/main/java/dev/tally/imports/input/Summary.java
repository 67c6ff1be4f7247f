package dev.tally.imports.input;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What became of a file's lines, and why. */
public final class Summary {
  private static final int MAX_REASONS = 30;
  private static final int EXAMPLES_PER_REASON = 10;

  private static final String LOST = "a later view of that viewer and day was imported first";

  private final @Nullable Consumer<String> everyBadLine;
  private final Map<String, Long> repeated = new LinkedHashMap<>();
  private final Map<String, Long> skipped = new LinkedHashMap<>();
  private final Map<String, Long> bad = new LinkedHashMap<>();
  private final List<String> examples = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private long applied;
  private long understood;

  /** Passes each bad line to {@code everyBadLine} as it is met, if that is given. */
  public Summary(@Nullable Consumer<String> everyBadLine) {
    this.everyBadLine = everyBadLine;
  }

  public void applied() {
    applied++;
    understood++;
  }

  public void repeated(String reason) {
    repeated.merge(reason, 1L, Long::sum);
    understood++;
  }

  /** A good record that the counting rules leave out. */
  public void uncounted(String reason) {
    skipped(reason);
    understood++;
  }

  /** A view that would have counted, had its file been imported before a later one. */
  public void lost() {
    uncounted(LOST);
  }

  public boolean lostAny() {
    return skipped.containsKey(LOST);
  }

  /** A line that is no record, such as a totals row, or that was not asked for. */
  public void skipped(String reason) {
    skipped.merge(reason, 1L, Long::sum);
  }

  public void bad(long line, BadLine fault) {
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

  public void note(String note) {
    notes.add(note);
  }

  public boolean changedAny() {
    return applied > 0;
  }

  /** Why the file yielded nothing, or null if it yielded something. */
  public @Nullable String whyNothing() {
    if (understood > 0) {
      return null;
    }
    String left = "every row is skipped: " + String.join("; ", skipped.keySet());
    return !examples.isEmpty()
        ? examples.get(0)
        : skipped.isEmpty() ? "the file has no rows" : left;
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

  public List<String> report(long lines, boolean dryRun) {
    List<String> report = new ArrayList<>();
    long left = sum(skipped) + sum(bad);
    String form =
        dryRun
            ? "Read %1$,d %2$s: %3$,d to send, %5$,d skipped. Nothing was changed."
            : "Read %,d %s: %,d applied, %,d repeated, %,d skipped.";
    String unit = lines == 1 ? "line" : "lines";
    report.add(String.format(Locale.ROOT, form, lines, unit, applied, sum(repeated), left));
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
