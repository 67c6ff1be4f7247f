package dev.tally.imports;

import com.google.common.base.Splitter;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.SpaceRules;
import dev.tally.model.Problem;
import it.unimi.dsi.fastutil.HashCommon;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the views of an edited, cut or formerly imported file from counting again. */
final class ViewOverlaps implements Overlaps {
  private static final String LATEST = "latest view";
  private static final String BEGAN = "since of the first import";

  /**
   * A view by its content, user and time, so that a log is known again in another format. Another
   * server's log may have such a view too, but not by the same viewer.
   *
   * @param viewer hashes of the address and the agent; 0 for one that the file lacks
   */
  private record Pick(String view, List<String> viewer) {
    static Pick of(Item item) {
      Item.View view = (Item.View) item.body();
      return new Pick(
          view.content() + '\0' + view.user() + '\0' + item.at(),
          Stream.of(view.ip(), view.agent())
              .map(text -> Integer.toHexString(text.hashCode()))
              .toList());
    }

    /** Either may have been read from another column before, so both must differ. */
    boolean mayBeBy(List<String> other) {
      return viewer.contains("0") || other.contains("0") || !Collections.disjoint(viewer, other);
    }

    /** The name of its trace, if another server's view has taken the plain one. */
    String rival() {
      return view + viewer.get(0);
    }
  }

  private final Traces traces;
  private final @Nullable Instant upgrade;
  private final long since;
  private final SpaceRules space;
  private final LostViews lost;
  private final long latestBefore;

  /**
   * Two choices of one file's rows may share no pick, so the file is traced by its first row too.
   */
  private final String opening;

  private final String where;

  /** The file's first view, by which it is known even if it has been sorted; null once traced. */
  private @Nullable Item first;

  ViewOverlaps(
      Destination service,
      ImportOptions options,
      String opening,
      @Nullable Item first,
      long since,
      SpaceRules space) {
    traces = new Traces(service, options.label());
    this.opening = "opening\0" + opening;
    where = "." + Integer.toHexString(Set.copyOf(options.where()).hashCode());
    this.first = first;
    this.since = since;
    this.space = space;
    latestBefore = millis(traces.find(LATEST));
    lost = new LostViews(space, latestBefore);
    upgrade = options.since() == null ? traces.upgrade() : null;
  }

  @Override
  public void check(List<Item> batch, String file, boolean differs) {
    for (Item item : upgrade == null ? List.<Item>of() : batch) {
      if (upgrade != null && item.at() < upgrade.toEpochMilli()) {
        throw Problem.invalid(
            "line %d is from before this space's upgrade, and version 0.1.0 may have imported it; its imports cannot all be recognised.\n%s"
                .formatted(
                    item.line(),
                    (item.at() == Item.UNDATED
                            ? "If it did, there is nothing to do."
                            : "To take only later views, add: --since " + upgrade)
                        + "\nOr, if this file was never imported: --since 1970-01-01"));
      }
    }
    boolean otherRows = wasChosenOtherwise(file, differs);
    if (differs
        || otherRows
        || picks(batch).stream().anyMatch(pick -> isOfAnotherFile(pick, file))) {
      Destination.Progress latest = traces.find(LATEST);
      long began = millis(traces.find(BEGAN));
      String earlier =
          batch.get(0).at() != Item.UNDATED && batch.get(0).at() < began ? toTakeUntil(began) : "";
      throw Problem.invalid(
          "from line %d on, the file has views of an earlier import, but is not that file or a longer copy of it, so they would count twice.\n%s%s%s\nOr, if these are other views: --label %s"
              .formatted(
                  batch.get(0).line(),
                  otherRows
                      ? "That import had another --where. To take the rows that it left out, give its opposite and a label.\n"
                      : "",
                  earlier,
                  latest.lines() == 0 || batch.get(0).at() == Item.UNDATED
                      ? "Put the new lines in a file of their own."
                      : "To take only those after the latest imported view, add: --since "
                          + Instant.parse(latest.digest()).plusMillis(1),
                  Digests.of(batch).substring(0, 8)));
    }
  }

  /** Within a day, the service would take the earlier views to be in the later ones' cooldown. */
  private String toTakeUntil(long began) {
    return space.cooldown().isZero() || space.beginsDay(began)
        ? "To take only those that --since left out, add: --until %s\n"
            .formatted(Instant.ofEpochMilli(began))
        : "For those that --since left out, import the whole file into an empty space.\n";
  }

  private boolean wasChosenOtherwise(String file, boolean differs) {
    if (since > latestBefore || (first == null && !differs)) {
      return false;
    }
    Destination.Progress trace = traces.find(opening);
    return trace.lines() > 0
        && !trace.digest().endsWith(where)
        && (differs || !trace.digest().startsWith(file));
  }

  private boolean isOfAnotherFile(Pick pick, String file) {
    return Stream.of(pick.view, pick.rival())
        .map(traces::find)
        .filter(trace -> trace.lines() > 0 && !trace.digest().startsWith(file))
        .anyMatch(trace -> pick.mayBeBy(Splitter.on('.').splitToList(trace.digest())));
  }

  @Override
  public void leaveTraces(List<Item> batch, String file) {
    for (Pick pick : picks(batch)) {
      String name = traces.find(pick.view).lines() > 0 ? pick.rival() : pick.view;
      traces.leave(name, 0, file + '.' + String.join(".", pick.viewer));
    }
    if (first != null) {
      traces.leave(opening, 0, file + where);
    }
    if (first != null && latestBefore == 0 && since > 0) {
      traces.leave(BEGAN, 0, Instant.ofEpochMilli(since).toString());
    }
    first = null;
    // The service refuses a view that is dated ahead.
    long now = System.currentTimeMillis();
    long at =
        batch.stream().mapToLong(Item::at).filter(time -> time <= now).max().orElse(Item.UNDATED);
    Destination.Progress latest = traces.find(LATEST);
    if (at > millis(latest)) {
      traces.leave(LATEST, latest.lines(), Instant.ofEpochMilli(at).toString());
    }
  }

  @Override
  public boolean isLost(Item view, boolean wasCounted) {
    return lost.isLost(view, wasCounted);
  }

  private static long millis(Destination.Progress trace) {
    return trace.lines() == 0 ? 0 : Instant.parse(trace.digest()).toEpochMilli();
  }

  /**
   * The least hash, and a file's first and last item. Without a time, equal items prove nothing.
   */
  private List<Pick> picks(List<Item> batch) {
    Item least = Collections.min(batch, Comparator.comparingLong(ViewOverlaps::hash));
    Item last = batch.size() < Upload.BATCH_ITEMS ? batch.get(batch.size() - 1) : least;
    return Stream.of(least, last, first == null ? least : first)
        .filter(item -> item.at() != Item.UNDATED)
        .map(Pick::of)
        .distinct()
        .toList();
  }

  private static long hash(Item item) {
    return HashCommon.murmurHash3(item.at() * 31 + ((Item.View) item.body()).content().hashCode());
  }
}
