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

  /** The space's own string for a kind, so that events share it. A refusal names the field. */
  public String kind(String field, String kind) {
    int index = kinds.indexOf(kind);
    if (index < 0) {
      throw Problem.invalid(
          field + " must be one of this space's kinds: " + String.join(", ", kinds));
    }
    return kinds.get(index);
  }

  /** The epoch day, in this space's zone, of a time in epoch milliseconds. */
  public int dayOf(long at) {
    int offsetSeconds = timezone.getRules().getOffset(Instant.ofEpochMilli(at)).getTotalSeconds();
    return (int) Math.floorDiv(at + offsetSeconds * 1000L, 86_400_000L);
  }
}
