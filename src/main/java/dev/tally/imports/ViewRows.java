package dev.tally.imports;

import dev.tally.config.TrustedProxies;
import dev.tally.imports.columns.AcceptedRows;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.input.Summary;
import java.net.InetAddress;
import java.util.List;

/** The views in a table or a log. */
final class ViewRows {
  /** Fewer may well be one person's. */
  private static final int MIN_VIEWS_OF_A_PROXY = 20;

  private final AcceptedRows rows;
  private final Times times;
  private final long since;
  private final long until;
  private final Summary summary;

  ViewRows(AcceptedRows rows, Times times, long since, long until, Summary summary) {
    this.rows = rows;
    this.times = times;
    this.since = since;
    this.until = until;
    this.summary = summary;
    if (rows.isLog()
        && !rows.sample().isEmpty()
        && rows.sample().stream().allMatch(row -> row.get(Column.AGENT).isEmpty())) {
      summary.note("The log has no user agents, so crawlers count as visitors.");
    }
    if (rows.isLog() && !rows.areViewersGiven()) {
      refuseProxyAsViewer();
    }
  }

  /** Behind a proxy that forwards no addresses, the cooldown would take all visitors for a few. */
  private void refuseProxyAsViewer() {
    List<TableRow> views = rows.sample();
    List<String> viewers = views.stream().map(TableRow::client).distinct().toList();
    long agents = views.stream().map(row -> row.get(Column.AGENT)).distinct().count();
    if (views.isEmpty()
        || viewers.size() > agents
        || !viewers.stream().allMatch(ViewRows::isPrivate)) {
      return;
    }
    String cause =
        "come from %s, as from a proxy that forwards no addresses, so visitors with one agent count as one"
            .formatted(Cells.list(viewers, 3));
    if (views.size() >= MIN_VIEWS_OF_A_PROXY && viewers.size() < agents) {
      throw rows.stop(
          "the views " + cause,
          """
          Import a log that has the forwarded addresses, or name their field with --columns forwarded=NAME.
          To count each request as a view, with no visitors, add: --columns ip=-
          Or, if these addresses are the visitors' own: --columns forwarded=-""");
    }
    summary.note("The first views " + cause + ".");
  }

  private static boolean isPrivate(String viewer) {
    InetAddress address = TrustedProxies.address(viewer);
    return address != null && TrustedProxies.PRIVATE.rangeOf(address).isPresent();
  }

  List<Item> items(TableRow row) {
    String moment = row.moment();
    long at = moment.isEmpty() ? Item.UNDATED : times.epochMillis(moment);
    if (Math.max(at, 0) < since || at >= until) {
      summary.uncounted(at >= until ? "not before --until" : "before --since");
      return List.of();
    }
    String content = row.required(Column.CONTENT);
    String agent = row.get(Column.AGENT);
    var view =
        new Item.View(
            "view",
            // Servers log a byte that is not ASCII as \xHH.
            rows.isLog() ? content.replace("\\x", "%") : content,
            row.text(Column.USER),
            row.client(),
            rows.isLog() && agent.equals("-") ? "" : agent,
            at);
    if (at == Item.UNDATED) {
      summary.note(
          "Views without a time are dated 1970-01-01, so they add to totals but not to today.");
    }
    return List.of(Item.of(row, view, at, false));
  }
}
