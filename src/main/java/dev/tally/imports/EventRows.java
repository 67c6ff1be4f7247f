package dev.tally.imports;

import com.google.common.hash.Hashing;
import dev.tally.config.TrustedProxies;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.CountingRows;
import dev.tally.imports.columns.Scores;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.columns.Truth;
import dev.tally.imports.formats.Cells;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.SpaceRules;
import dev.tally.imports.input.Summary;
import dev.tally.model.Choice;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The likes or the views in a table or a log, one for each row. */
final class EventRows implements Lookahead.Source<Item> {
  /** Fewer may well be one person's. */
  private static final int MIN_VIEWS_OF_A_PROXY = 20;

  private final CountingRows rows;
  private final Times times;
  private final long since;
  private final SpaceRules space;
  private final Ties ties;
  private final @Nullable Scores scores;
  private final ImportOptions options;
  private final Summary summary;
  private final boolean sparse;
  private final Queue<Item> ready = new ArrayDeque<>();

  /** Hashes of the likes that stand, in a table that also has deleted ones. */
  private final LongSet standing = new LongOpenHashSet();

  /** In a {@code sparse} table, a row may lack any field. */
  EventRows(
      CountingRows rows,
      Times times,
      long since,
      SpaceRules space,
      @Nullable Scores scores,
      boolean sparse,
      ImportOptions options,
      Summary summary) {
    this.rows = rows;
    this.times = times;
    this.since = since;
    this.space = space;
    ties = new Ties(rows, times);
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
    if (rows.isLog() && !rows.areViewersGiven()) {
      refuseProxyAsViewer();
    }
  }

  /** Behind a proxy that forwards no addresses, the cooldown would take all visitors for a few. */
  private void refuseProxyAsViewer() {
    List<TableRow> views = rows.sample();
    List<String> viewers =
        views.stream()
            .map(row -> client(row.get(Column.IP), row.get(Column.FORWARDED)))
            .distinct()
            .toList();
    long agents = views.stream().map(row -> row.get(Column.AGENT)).distinct().count();
    if (views.isEmpty()
        || viewers.size() > agents
        || !viewers.stream().allMatch(EventRows::isPrivate)) {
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

  static boolean isPrivate(String viewer) {
    InetAddress address = TrustedProxies.address(viewer);
    return address != null && TrustedProxies.PRIVATE.rangeOf(address).isPresent();
  }

  @Override
  public @Nullable Item next() {
    TableRow row;
    while (ready.isEmpty() && (row = rows.next()) != null) {
      try {
        String moment = row.moment();
        long at = moment.isEmpty() ? Item.UNDATED : times.epochMillis(moment);
        if (Math.max(at, 0) < since) {
          summary.uncounted("before --since");
        } else if (options.subject() == ImportType.LIKES) {
          addWishes(row, Math.max(at, 0));
        } else {
          return view(row, at);
        }
      } catch (BadLine fault) {
        summary.bad(row.line(), fault);
      }
    }
    return ready.poll();
  }

  private String kind(TableRow row) {
    String kind = row.text(Column.KIND);
    // Not left to the service, so that the row is new to it once the kind has been declared.
    if (!kind.isEmpty() && !space.kinds().contains(kind)) {
      throw new BadLine(
          "not a kind of " + options.theSpace() + "; --columns kind=- ignores it", kind);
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

  /**
   * A deleted like is an unlike with the like's own time. So it takes back an earlier import of
   * that row, and no like that the user gave afterwards.
   */
  private void addWishes(TableRow row, long at) {
    boolean noVote = scores != null && scores.takesBack(row.get(Column.SCORE));
    String flag = rows.whyUnliked(row);
    String chosen = noVote ? Objects.requireNonNull(options.kind()) : kind(row);
    if (flag == null && ties.isOutdone(row, () -> choiceOf(chosen), at)) {
      summary.repeated("the file has a newer row of that user, content and time");
      return;
    } else if (scores != null && noVote) {
      summary.note("A row without a vote is an unlike of each kind of the choice.");
      for (Iterator<String> kinds = scores.kinds().iterator(); kinds.hasNext(); ) {
        Item unlike = wish(row, false, kinds.next(), at);
        ready.add(kinds.hasNext() ? unlike.withMore() : unlike);
      }
      return;
    }
    Item wish = wish(row, isLiked(row), chosen, at);
    if (flag == null) {
      ready.add(wish);
      if (rows.hasFlags()) {
        standing.add(hash(wish));
      }
    } else if (standing.contains(hash(wish))) {
      summary.uncounted(flag);
    } else {
      summary.note("A row is an unlike where " + flag + ".");
      ready.add(wish(row, false, chosen, at));
    }
  }

  /** The choice that a kind is of, or else the kind. */
  private String choiceOf(String kind) {
    return space.choices().stream()
        .filter(choice -> choice.kinds().contains(kind))
        .map(Choice::name)
        .findFirst()
        .orElse(kind);
  }

  private static long hash(Item item) {
    return Hashing.farmHashFingerprint64().hashBytes(item.json()).asLong();
  }

  private static Item wish(TableRow row, boolean liked, String kind, long at) {
    return new Item.Builder()
        .text("type", liked ? "like" : "unlike")
        .text("content", row.required(Column.CONTENT))
        .text("user", row.required(Column.USER))
        .text("kind", kind)
        .at(at)
        .build(row, "");
  }

  private Item view(TableRow row, long at) {
    String content = row.required(Column.CONTENT);
    String agent = rows.isLog() && row.get(Column.AGENT).equals("-") ? "" : row.get(Column.AGENT);
    Item.Builder view =
        new Item.Builder()
            .text("type", "view")
            // Servers log a byte that is not ASCII as \xHH.
            .text("content", rows.isLog() ? content.replace("\\x", "%") : content)
            .text("user", row.text(Column.USER))
            .text("ip", client(row.get(Column.IP), row.get(Column.FORWARDED)))
            .text("agent", agent);
    if (at == Item.UNDATED) {
      summary.note(
          "Views without a time are dated 1970-01-01, so they add to totals but not to today.");
    }
    return (at == Item.UNDATED ? view : view.at(at))
        .build(row, row.get(Column.USER).isEmpty() ? agent : "");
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
    Boolean liked = Truth.ofLike(cell);
    if (liked == null) {
      throw new BadLine("liked is not true or false (--columns liked=- ignores it)", cell);
    }
    return liked;
  }
}
