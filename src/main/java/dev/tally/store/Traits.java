package dev.tally.store;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.tally.model.Counts;
import dev.tally.model.Job;
import dev.tally.model.Like;
import dev.tally.model.Moment;
import dev.tally.model.RowKey;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import dev.tally.model.Trending;
import java.time.Duration;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a space's rows depend on, and seldom changes. Every node goes by these, whatever its own
 * settings say, so all write the same rows.
 *
 * @param upgradeZone the zone at the upgrade from format 1, which gives the day of a like from then
 * @param needsRepair whether the repair of format 1's rows has yet to be queued
 * @param stale what the rows hold by older rules, until a rebuild is queued
 */
public record Traits(
    Secret secret,
    boolean urlIds,
    @Nullable ZoneId upgradeZone,
    boolean needsRepair,
    StoredChoices choices,
    Trending trending,
    Set<Job.Rebuild.Part> stale) {

  /** With no choices, and the default trending. */
  public static Traits plain(Secret secret, boolean urlIds, boolean needsRepair) {
    return new Traits(
        secret, urlIds, null, needsRepair, StoredChoices.NONE, Trending.DEFAULT, Set.of());
  }

  public RowKey.Pair pair(String content, String user, String kind) {
    return secret.pair(content, user, choices.keyOf(kind));
  }

  /** When a like was counted, for taking it back. Format 1 counted none in hours. */
  public Moment momentOf(Like.Held like, Space space, long now) {
    long since = like.place().since();
    return like.day().isPresent()
        ? new Moment(like.day().getAsInt(), space.momentOf(since, now).quarter())
        : Moment.onDay(Space.dayOf(since, requireNonNullElse(upgradeZone, space.timezone())));
  }

  /**
   * As they are once a node serves the space by these rules.
   *
   * @param totals the space's
   * @throws Problem if its data forbids them
   */
  public Traits under(Space space, Counts totals) {
    StoredChoices nextChoices = choices.under(space, totals);
    Set<Job.Rebuild.Part> nextStale = EnumSet.noneOf(Job.Rebuild.Part.class);
    nextStale.addAll(stale);
    if (!totals.isZero() && !nextChoices.scored().equals(choices.scored())) {
      nextStale.add(Job.Rebuild.Part.SCORES);
    }
    if (!totals.isZero() && !space.trending().equals(trending)) {
      nextStale.add(Job.Rebuild.Part.TRENDING);
    }
    return new Traits(
        secret,
        space.urlIds(),
        zoneUnder(space),
        needsRepair,
        nextChoices,
        space.trending(),
        Sets.immutableEnumSet(nextStale));
  }

  /** As they are once a node has met the space, without laying down its rules. */
  public Traits metIn(Space space) {
    return new Traits(secret, urlIds, zoneUnder(space), needsRepair, choices, trending, stale);
  }

  private @Nullable ZoneId zoneUnder(Space space) {
    return needsRepair && upgradeZone == null ? space.timezone() : upgradeZone;
  }

  public boolean hasRulesOf(Traits other) {
    return urlIds == other.urlIds
        && choices.equals(other.choices)
        && trending.equals(other.trending);
  }

  /** Whether the next flush has a job to queue. */
  public boolean asksForJob() {
    return needsRepair || !stale.isEmpty();
  }

  Traits jobsQueued() {
    return new Traits(secret, urlIds, upgradeZone, false, choices, trending, Set.of());
  }

  Traits repairQueued() {
    return new Traits(secret, urlIds, upgradeZone, false, choices, trending, stale);
  }

  Encoder writeTo(Encoder out) {
    out.fixed(secret.high())
        .fixed(secret.low())
        .flag(urlIds)
        .optional(upgradeZone, zone -> out.text(zone.getId()))
        .flag(needsRepair);
    return choices
        .writeTo(out)
        .number(trending.halfLife().toMillis())
        .map(Maps.transformValues(trending.weights(), Double::doubleToLongBits), out::measure)
        .parts(stale);
  }

  static Traits read(Decoder in) {
    return new Traits(
        new Secret(in.fixed(), in.fixed()),
        in.flag(),
        in.optional(() -> ZoneId.of(in.text())),
        in.flag(),
        StoredChoices.read(in),
        new Trending(
            Duration.ofMillis(in.number()),
            Map.copyOf(Maps.transformValues(in.map(in::measure), Double::longBitsToDouble))),
        in.parts());
  }
}
