package dev.tally.model;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One site or kind of content, and its counting rules.
 *
 * @param urlIds whether every spelling of a page's URL is one content id
 * @param params the only query parameters that such an id keeps; null for all but the trackers
 */
public record Space(
    String name,
    Cooldown cooldown,
    ZoneId timezone,
    List<String> kinds,
    boolean urlIds,
    @Nullable List<String> params) {
  public static final String DEFAULT = "default";

  public Space(
      String name, Cooldown cooldown, ZoneId timezone, List<String> kinds, boolean urlIds) {
    this(name, cooldown, timezone, kinds, urlIds, null);
  }

  /** The space's own string for a kind, so that events share it. A refusal names the field. */
  public String kind(String field, String kind) {
    int index = kinds.indexOf(kind);
    if (index < 0) {
      throw Problem.invalid(
          field + " must be one of this space's kinds: " + String.join(", ", kinds));
    }
    return kinds.get(index);
  }

  /** The measure of a label or a kind. A refusal names the field. */
  public Measure measure(String field, String name) {
    return Measure.column(name).orElseGet(() -> Measure.ofKind(kind(field, name)));
  }

  /** The epoch day, in this space's zone, of a time in epoch milliseconds. */
  public int dayOf(long at) {
    return dayOf(at, timezone);
  }

  public static int dayOf(long at, ZoneId zone) {
    int offsetSeconds = zone.getRules().getOffset(Instant.ofEpochMilli(at)).getTotalSeconds();
    return (int) Math.floorDiv(at + offsetSeconds * 1000L, 86_400_000L);
  }
}
