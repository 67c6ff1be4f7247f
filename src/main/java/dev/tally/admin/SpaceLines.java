package dev.tally.admin;

import dev.tally.counter.SpaceRestore;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.store.Head;
import dev.tally.store.Timeline;
import dev.tally.store.Traits;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;

/** What a space's rows depend on, as a backup's line and back. */
final class SpaceLines {
  private static final HexFormat HEX = HexFormat.of();

  private SpaceLines() {}

  static BackupLine.Space line(String name, Head head) {
    ZoneId zone = head.traits().upgradeZone();
    return new BackupLine.Space(
        name,
        head.traits().urlIds() ? BackupLine.URL_IDS : BackupLine.EXACT_IDS,
        HEX.toHexDigits(head.secret().high()) + HEX.toHexDigits(head.secret().low()),
        head.upTo(),
        head.done().carried(),
        head.timeline().eras().stream()
            .map(era -> new BackupLine.Era(HEX.toHexDigits(era.id()), era.firstWindow()))
            .toList(),
        zone == null ? null : zone.getId());
  }

  static Head.Exported source(BackupLine.Space line, int format) {
    if (line.upTo() < 0 || line.upTo() > SpaceRestore.MAX_UP_TO) {
      throw Problem.invalid("upTo must be 0 to " + SpaceRestore.MAX_UP_TO);
    } else if (line.carried() < 0) {
      throw Problem.invalid("carried must not be below 0");
    }
    RowKey.Pair secret = RowLines.bits("secret", line.secret());
    try {
      List<Timeline.Era> eras =
          line.eras().stream()
              .map(
                  era ->
                      new Timeline.Era(HexFormat.fromHexDigitsToLong(era.id()), era.firstWindow()))
              .toList();
      return new Head.Exported(
          new Traits(
              new Secret(secret.high(), secret.low()),
              line.ids().equals(BackupLine.URL_IDS),
              line.upgradeZone() == null ? null : ZoneId.of(line.upgradeZone()),
              format == 1),
          line.upTo(),
          line.carried(),
          eras.isEmpty() ? Timeline.FIRST : new Timeline(eras));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw Problem.invalid("each era's id must be hexadecimal, and upgradeZone a time zone");
    }
  }
}
