package dev.tally.store;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Tells a store's own past from one that it lacks, as after a backup was put back. Every recovery
 * begins an era with a random id, so two histories that share window numbers differ in their eras.
 *
 * @param eras oldest first
 */
public record Timeline(List<Era> eras) {
  public static final int MAX_ERAS = 1000;

  /** The era of an empty store, and of all that format 1 wrote. */
  public static final long FIRST_ERA = 0;

  public static final Timeline FIRST = new Timeline(List.of(new Era(FIRST_ERA, 0)));

  /** Of a space that was deleted. */
  static final Timeline ENDED = new Timeline(List.of());

  public record Era(long id, long firstWindow) {}

  /** A state of a store: its last window, and the era in which that was flushed. */
  public record Point(long era, long window) {
    /** Before any flush, which is in every store's past. */
    public static final Point ORIGIN = new Point(FIRST_ERA, 0);
  }

  /** Begins an era after this window. An era in which nothing was flushed is dropped. */
  public Timeline begin(long id, long after) {
    List<Era> next = new ArrayList<>(eras);
    next.removeIf(era -> era.firstWindow() > after);
    next.add(new Era(id, after + 1));
    return new Timeline(
        List.copyOf(next.subList(Math.max(0, next.size() - MAX_ERAS), next.size())));
  }

  /** The era of the next flush. */
  public long era() {
    return eras.get(eras.size() - 1).id();
  }

  /** Empty if the window's era is too old to be remembered. */
  Optional<Point> pointAt(long window) {
    return Lists.reverse(eras).stream()
        .filter(era -> era.firstWindow() <= window)
        .findFirst()
        .map(era -> new Point(era.id(), window));
  }
}
