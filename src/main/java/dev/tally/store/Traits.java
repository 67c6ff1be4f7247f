package dev.tally.store;

import dev.tally.model.Secret;
import dev.tally.model.Space;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a space's rows depend on, and seldom changes.
 *
 * @param upgradeZone the zone at the upgrade from format 1, which gives the day of a like from then
 * @param needsRepair whether the repair of format 1's rows has yet to be queued
 */
public record Traits(
    Secret secret, boolean urlIds, @Nullable ZoneId upgradeZone, boolean needsRepair) {
  /** As they are once a node serves the space by these rules. */
  public Traits under(Space space) {
    return new Traits(
        secret,
        space.urlIds(),
        needsRepair && upgradeZone == null ? space.timezone() : upgradeZone,
        needsRepair);
  }

  Traits repairQueued() {
    return new Traits(secret, urlIds, upgradeZone, false);
  }

  Encoder writeTo(Encoder out) {
    return out.fixed(secret.high())
        .fixed(secret.low())
        .flag(urlIds)
        .optional(upgradeZone, zone -> out.text(zone.getId()))
        .flag(needsRepair);
  }

  static Traits read(Decoder in) {
    return new Traits(
        new Secret(in.fixed(), in.fixed()),
        in.flag(),
        in.optional(() -> ZoneId.of(in.text())),
        in.flag());
  }
}
