package dev.tally.imports;

import dev.tally.imports.input.ImportOptions;
import dev.tally.model.Problem;
import java.util.List;

/** Keeps a period's days and its total from adding up, and an old import from being redone. */
final class CountOverlaps implements Overlaps {
  private final Traces traces;
  private final BaselineRows rows;
  private final ImportOptions options;
  private boolean checked;

  CountOverlaps(Destination service, BaselineRows rows, ImportOptions options) {
    traces = new Traces(service, options.label());
    this.rows = rows;
    this.options = options;
  }

  @Override
  public void check(List<Item> batch, String file, boolean differs) {
    if (checked) {
      return;
    }
    if (options.since() == null && rows.mayDifferFromFormat1() && traces.upgrade() != null) {
      throw Problem.invalid(
          "version 0.1.0 may have imported this table, and read its ids or rows otherwise, so that they would count again.\n"
              + "If it did, there is nothing to do. If it did not, add: --since 1970-01-01");
    }
    boolean dated = rows.isDated();
    if ((dated || !options.total())
        && rows.picks().stream().anyMatch(pick -> traces.find(name(!dated, pick)).lines() > 0)) {
      throw Problem.invalid(
          dated
              ? "totals of these contents were imported before, and their days would add to them.\nIf the days are of another period, add: --label days\nIf not, do that too, and then import the totals again with --total and a new label."
              : "days of these contents were imported before, and their totals would add to them.\nIf the totals include those days, add: --total\nOr, if they are of another period: --label totals");
    }
    rows.picks().forEach(pick -> traces.leave(name(dated, pick), 0, "counts"));
    checked = true;
  }

  /** The service holds these names, so their spelling must stay. */
  private static String name(boolean dated, String pick) {
    return (dated ? "true" : "false") + pick;
  }
}
