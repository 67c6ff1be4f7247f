package dev.tally.imports;

import dev.tally.imports.columns.AcceptedRows;
import dev.tally.imports.columns.GivenColumns;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.formats.Formats;
import dev.tally.imports.formats.Table;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.ImportType;
import dev.tally.imports.input.Lines;
import dev.tally.imports.input.Lookahead;
import dev.tally.imports.input.SpaceRules;
import dev.tally.imports.input.Summary;
import dev.tally.model.Choice;
import dev.tally.model.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One file on its way in. What its first rows leave in doubt stops it before anything is sent. */
public final class Import implements Closeable {
  private static final int HELD_BYTES = 48 << 20;
  private static final int PREVIEW_ITEMS = 5;

  private final ImportOptions options;
  private final Summary summary;
  private final Sums sums = new Sums(HELD_BYTES);
  private final ViewOrder order = new ViewOrder(HELD_BYTES / 4);
  private final Table table;
  private final AcceptedRows rows;
  private final Lookahead.Source<Item> items;
  private final @Nullable BaselineRows counts;
  private final long since;
  private final SpaceRules space;
  private @Nullable Item firstView;
  private boolean readWhole;

  /**
   * Finds out how to read {@code bytes}. Counts, and views that may need sorting, are read whole.
   */
  public Import(InputStream bytes, ImportOptions options, SpaceRules space, Summary summary)
      throws IOException {
    this.options = options;
    this.summary = summary;
    if (options.kind() != null
        && !space.kinds().contains(options.kind())
        && space.choice(options.kind()) == null) {
      throw Problem.invalid(
          "--kind must be a kind of "
              + options.theSpace()
              + ": "
              + space.kinds()
              + (space.choices().isEmpty()
                  ? "; it has no choices"
                  : ", or one of its choices: "
                      + space.choices().stream().map(Choice::name).toList()));
    }
    GivenColumns given = new GivenColumns(options, space);
    table =
        Formats.open(
            Lines.decode(Gzip.unpackIfPacked(bytes), options.encoding()), given, options, summary);
    rows = new AcceptedRows(table, given, options, space, summary);
    ZoneId zone = Objects.requireNonNullElse(options.timezone(), space.zone());
    boolean utc = options.timezone() == null && rows.timesAreUtc();
    Times times = Times.of(rows.sample(), utc ? ZoneOffset.UTC : zone, options.dates());
    since = bound("--since", options.since(), zone, 0);
    this.space = space;
    if (options.type() == ImportType.COUNTS) {
      counts = new BaselineRows(rows, times, space, options, sums);
      counts.read(LocalDate.ofInstant(Instant.ofEpochMilli(since), space.zone()), summary);
      items = counts.baselines();
      readWhole = true;
    } else if (options.type() == ImportType.LIKES) {
      counts = null;
      items = itemsOf(new LikeRows(rows, times, since, space, options, summary)::items);
    } else {
      counts = null;
      long until = bound("--until", options.until(), zone, Long.MAX_VALUE);
      var views = new Lookahead<>(itemsOf(new ViewRows(rows, times, since, until, summary)::items));
      firstView = views.peek(0);
      long cooldown = space.cooldown().toMillis();
      readWhole = cooldown > 0 && rows.hasTimes();
      items = readWhole ? order.of(views::next, cooldown) : views::next;
    }
  }

  private Lookahead.Source<Item> itemsOf(Function<TableRow, List<Item>> reader) {
    Queue<Item> ready = new ArrayDeque<>();
    return () -> {
      TableRow row;
      while (ready.isEmpty() && (row = rows.next()) != null) {
        try {
          ready.addAll(reader.apply(row));
        } catch (BadLine fault) {
          summary.bad(row.line(), fault);
        }
      }
      return ready.poll();
    };
  }

  /** The format and the columns, for people. */
  public String description() {
    return rows.description();
  }

  /** Whether the file is worth a dry run first, so that a stop comes before anything is sent. */
  public boolean mayStopLater() {
    return !readWhole && rows.mayStopLater();
  }

  /** Sends the file, and returns the summary's lines. */
  public List<String> sendTo(Destination service, Duration patience, LongConsumer onItemsDone) {
    // A longer table of counts that begins alike is another import, since its sums are others.
    String root = options.label() + "\0" + (counts == null ? "" : counts.digest());
    Overlaps overlaps =
        counts != null
            ? new CountOverlaps(service, counts, options)
            : options.type() == ImportType.VIEWS
                ? new ViewOverlaps(service, options, rows.opening(), firstView, since, space)
                : Overlaps.NONE;
    new Upload(service, new Lookahead<>(items), options.type(), root, overlaps, patience, summary)
        .run(onItemsDone);
    return report(false);
  }

  /** Reads the file, and returns its first items and the summary's lines. */
  public List<String> dryRun() {
    List<String> report = new ArrayList<>();
    for (Item item = items.next(); item != null; item = items.next()) {
      if (item.isCrawl()) {
        summary.uncounted(Item.CRAWL);
        continue;
      }
      if (!item.more()) {
        summary.applied();
      }
      if (report.size() < PREVIEW_ITEMS) {
        report.add(item.toString());
      }
    }
    report.addAll(report(true));
    return report;
  }

  private List<String> report(boolean dryRun) {
    String why = summary.whyNothing();
    if (why != null) {
      throw rows.stop("nothing could be read: " + why, "Nothing was changed.");
    }
    return summary.report(table.records(), dryRun);
  }

  private long bound(String flag, @Nullable String text, ZoneId zone, long none) {
    // The first day is no time at all east of Greenwich, but is how one asks for everything.
    if (text == null || text.equals("1970-01-01")) {
      return text == null ? none : 0;
    }
    if (!rows.sample().isEmpty()
        && rows.sample().stream().allMatch(row -> row.moment().isEmpty())) {
      throw rows.stop(
          flag + " needs a time, and no column is read as one",
          "Name one with --columns time=NAME");
    }
    try {
      if (Times.looksLikeOne(text)) {
        return new Times(zone, options.dates(), false).epochMillis(text);
      }
      throw new BadLine("not a time", text);
    } catch (BadLine fault) {
      throw Problem.invalid(
          flag + " must be like 2026-01-31 or 2026-01-31T10:00:00Z; " + fault.getMessage());
    }
  }

  @Override
  public void close() throws IOException {
    sums.close();
    order.close();
  }
}
