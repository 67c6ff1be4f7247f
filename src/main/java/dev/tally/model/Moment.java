package dev.tally.model;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/**
 * When an event counts.
 *
 * @param day the epoch day in its space's zone
 * @param quarter quarters of an hour since 1970, since every zone's hours begin with one
 */
public record Moment(int day, int quarter) {
  /** For what is too old, or too vague, to count in hours and in trending. */
  public static final int NO_QUARTER = -1;

  public static final long QUARTER_MILLIS = 900_000;

  /** How long hours are kept. One more than are shown, since clocks differ. */
  public static final int KEPT_QUARTERS = 49 * 4;

  public static Moment onDay(int day) {
    return new Moment(day, NO_QUARTER);
  }

  public static int quarterOf(long at) {
    return (int) (at / QUARTER_MILLIS);
  }

  /** The first quarter of this one's hour. */
  public static int hourOf(int quarter, ZoneId zone) {
    int offset = zone.getRules().getOffset(startOf(quarter)).getTotalSeconds() / 900;
    int into = Math.floorMod(quarter + offset, 4);
    // Asked again, since a clock may have changed by half an hour in between.
    return into == 0 ? quarter : hourOf(quarter - into, zone);
  }

  /** The hours that end with the current one, oldest first. */
  public static List<Integer> lastHours(int count, long now, ZoneId zone) {
    return Lists.reverse(
        Stream.iterate(hourOf(quarterOf(now), zone), hour -> hourOf(hour - 1, zone))
            .limit(count)
            .toList());
  }

  public static Instant startOf(int quarter) {
    return Instant.ofEpochMilli(quarter * QUARTER_MILLIS);
  }
}
