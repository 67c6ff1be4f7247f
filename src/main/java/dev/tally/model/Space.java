package dev.tally.model;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * One site or kind of content, and its counting rules.
 *
 * @param urlIds whether every spelling of a page's URL is one content id
 */
public record Space(
    String name, Cooldown cooldown, ZoneId timezone, List<String> kinds, boolean urlIds) {
  public static final String DEFAULT = "default";

  /** The epoch day, in this space's zone, of a time in epoch milliseconds. */
  public int dayOf(long at) {
    int offsetSeconds = timezone.getRules().getOffset(Instant.ofEpochMilli(at)).getTotalSeconds();
    return (int) Math.floorDiv(at + offsetSeconds * 1000L, 86_400_000L);
  }
}
