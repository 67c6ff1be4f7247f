package dev.tally.admin;

import com.google.common.collect.ImmutableMap;
import dev.tally.counter.SpaceRestore;
import dev.tally.model.Choice;
import dev.tally.model.Measure;
import dev.tally.model.Problem;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Trending;
import dev.tally.store.Head;
import dev.tally.store.StoredChoices;
import dev.tally.store.Timeline;
import dev.tally.store.Traits;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a space's rows depend on, as a backup's line and back. */
final class SpaceLines {
  private static final HexFormat HEX = HexFormat.of();

  private SpaceLines() {}

  static BackupLine.Space line(String name, Head head, @Nullable String rules) {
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
        zone == null ? null : zone.getId(),
        head.traits().choices().all().stream()
            .map(
                keyed ->
                    new BackupLine.Keyed(
                        keyed.key(), keyed.choice().name(), keyed.choice().weights()))
            .toList(),
        line(head.traits().trending()),
        rules);
  }

  private static BackupLine.Trend line(Trending trending) {
    Map<String, Double> weights = new TreeMap<>();
    trending.weights().forEach((measure, weight) -> weights.put(measure.label(), weight));
    return new BackupLine.Trend(trending.halfLife().toMillis(), weights);
  }

  private static Trending trending(BackupLine.@Nullable Trend line) {
    if (line == null) {
      return Trending.DEFAULT;
    } else if (line.halfLifeMillis() <= 0) {
      throw Problem.invalid("halfLifeMillis must be above 0");
    }
    Map<Measure, Double> weights = new HashMap<>();
    line.weights().forEach((label, weight) -> weights.put(Measure.labelled(label), weight));
    return new Trending(Duration.ofMillis(line.halfLifeMillis()), Map.copyOf(weights));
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
              format == 1,
              new StoredChoices(
                  line.choices().stream()
                      .map(
                          choice ->
                              new StoredChoices.Keyed(
                                  choice.key(),
                                  new Choice(choice.name(), ImmutableMap.copyOf(choice.weights()))))
                      .toList()),
              trending(line.trending()),
              Set.of()),
          line.upTo(),
          line.carried(),
          eras.isEmpty() ? Timeline.FIRST : new Timeline(eras));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw Problem.invalid("each era's id must be hexadecimal, and upgradeZone a time zone");
    }
  }
}
