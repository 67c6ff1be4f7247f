package dev.tally.imports;

import dev.tally.config.TrustedProxies;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.CountingRows;
import dev.tally.imports.columns.Scores;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.columns.Truth;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.Summary;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The likes or the views in a table or a log, one for each row. */
final class EventRows implements Lookahead.Source<Item> {
  private final CountingRows rows;
  private final Times times;
  private final long since;
  private final List<String> kinds;
  private final @Nullable Scores scores;
  private final ImportOptions options;
  private final Summary summary;
  private final boolean sparse;

  /** In a {@code sparse} table, a row may lack any field. */
  EventRows(
      CountingRows rows,
      Times times,
      long since,
      List<String> kinds,
      @Nullable Scores scores,
      boolean sparse,
      ImportOptions options,
      Summary summary) {
    this.rows = rows;
    this.times = times;
    this.since = since;
    this.kinds = kinds;
    this.scores = scores;
    this.sparse = sparse;
    this.options = options;
    this.summary = summary;
    if (scores != null) {
      scores.refuseOtherScale(rows);
    }
    if (rows.isLog()
        && !rows.sample().isEmpty()
        && rows.sample().stream().allMatch(row -> row.get(Column.AGENT).isEmpty())) {
      summary.note("The log has no user agents, so crawlers count as visitors.");
    }
  }

  @Override
  public @Nullable Item next() {
    for (TableRow row = rows.next(); row != null; row = rows.next()) {
      try {
        String moment = row.moment();
        long at = moment.isEmpty() ? Item.UNDATED : times.epochMillis(moment);
        if (Math.max(at, 0) >= since) {
          return options.subject() == ImportType.LIKES ? like(row, at) : view(row, at);
        }
        summary.uncounted("before --since");
      } catch (BadLine fault) {
        summary.bad(row.line(), fault);
      }
    }
    return null;
  }

  private String kind(TableRow row) {
    String kind = row.text(Column.KIND);
    // Not left to the service, so that the row is new to it once the kind has been declared.
    if (!kind.isEmpty() && !kinds.contains(kind)) {
      throw new BadLine("not a kind of the space (--columns kind=- ignores it)", kind);
    } else if (scores == null) {
      return kind.isEmpty() ? Objects.requireNonNullElse(options.kind(), "") : kind;
    } else if (!kind.isEmpty() && row.get(Column.SCORE).isEmpty()) {
      return kind;
    }
    String chosen = scores.kind(row.required(Column.SCORE));
    if (!kind.isEmpty() && !kind.equals(chosen)) {
      throw new BadLine("the score is of another kind (--columns kind=- goes by the score)", kind);
    }
    return chosen;
  }

  private Item like(TableRow row, long at) {
    String kind = kind(row);
    return new Item.Builder()
        .text("type", isLiked(row) ? "like" : "unlike")
        .text("content", row.required(Column.CONTENT))
        .text("user", row.required(Column.USER))
        .text("kind", kind)
        .at(Math.max(at, 0))
        .build(row);
  }

  private Item view(TableRow row, long at) {
    String content = row.required(Column.CONTENT);
    Item.Builder view =
        new Item.Builder()
            .text("type", "view")
            // Servers log a byte that is not ASCII as \xHH.
            .text("content", rows.isLog() ? content.replace("\\x", "%") : content)
            .text("user", row.text(Column.USER))
            .text("ip", client(row.get(Column.IP), row.get(Column.FORWARDED)))
            .text("agent", row.get(Column.AGENT));
    if (at == Item.UNDATED) {
      summary.note(
          "Views without a time are dated 1970-01-01, so they add to totals but not to today.");
    }
    return (at == Item.UNDATED ? view : view.at(at)).build(row);
  }

  /** The address that the live routes would take, as they spell it. A name stays as it is. */
  private static String client(String peer, String forwarded) {
    if (forwarded.isEmpty() && peer.indexOf(':') < 0) {
      return peer;
    }
    // A proxy on a local socket has no address.
    InetAddress address =
        peer.isEmpty() || peer.equals("unix:")
            ? InetAddress.getLoopbackAddress()
            : TrustedProxies.address(peer);
    return address == null
        ? peer
        : TrustedProxies.PRIVATE.client(address, List.of(forwarded)).getHostAddress();
  }

  private boolean isLiked(TableRow row) {
    String cell = row.get(Column.LIKED);
    if (!row.has(Column.LIKED) || (sparse && cell.isEmpty())) {
      return true;
    }
    Boolean liked = Truth.of(cell);
    if (liked == null) {
      throw new BadLine("liked is not true or false (--columns liked=- ignores it)", cell);
    }
    return liked;
  }
}
