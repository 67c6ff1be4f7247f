package dev.tally.simulation;

import com.google.common.collect.ImmutableMap;
import dev.tally.model.Choice;
import dev.tally.model.Cooldown;
import dev.tally.model.Measure;
import dev.tally.model.Space;
import dev.tally.model.Trending;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * What a seed runs.
 *
 * @param embedded one process that owns its journal
 * @param startTime seconds before a midnight, so that most runs cross it
 */
record Setup(Space space, int nodes, boolean embedded, long flushMillis, long startTime) {
  /** The same for a second space on the same nodes. */
  Setup neighbour() {
    Space other =
        new Space(
            "other",
            0,
            space.cooldown(),
            space.timezone(),
            space.kinds(),
            false,
            null,
            space.choices(),
            space.counters(),
            space.trending());
    return new Setup(other, nodes, embedded, flushMillis, startTime);
  }

  static Setup draw(World world) {
    Cooldown cooldown =
        world.pick(
            List.of(
                new Cooldown.After(Duration.ZERO),
                new Cooldown.After(Duration.ofSeconds(2)),
                new Cooldown.Once()));
    ZoneId zone = ZoneId.of(world.pick(List.of("UTC", "Asia/Seoul")));
    boolean embedded = world.oneIn(8);
    Instant midnight =
        Instant.parse(world.pick(List.of("2027-01-02T00:00:00Z", "2027-01-02T15:00:00Z")));
    return new Setup(
        new Space(
            Space.DEFAULT,
            0,
            cooldown,
            zone,
            List.of(Measure.LIKES.name(), "down", "star"),
            false,
            null,
            List.of(new Choice("vote", ImmutableMap.of(Measure.LIKES.name(), 1, "down", -1))),
            List.of("shares"),
            Trending.DEFAULT),
        embedded ? 1 : world.random.nextInt(2, 5),
        embedded,
        world.pick(List.of(100, 300, 700, 2000)),
        midnight.toEpochMilli() - world.random.nextInt(12_000));
  }
}
