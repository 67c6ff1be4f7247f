package dev.tally.store;

import static java.util.Objects.requireNonNull;

import dev.tally.model.Job;
import dev.tally.model.Period;
import dev.tally.model.Secret;
import dev.tally.model.Space;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Where a space's flushing stands. Every change is a compare-and-set that raises the version.
 *
 * @param done the last flush that was applied in full
 * @param pending a flush whose record is written and must be applied before any other
 * @param leases until when each export or check has paused flushing
 * @param upgradeZone the zone at the upgrade from format 1, which gives the day of a like from then
 * @param needsRepair whether the next flush must queue the repair of format 1's rows
 */
public record Head(
    long version,
    Secret secret,
    boolean urlIds,
    Flush done,
    @Nullable Pending pending,
    Map<Long, Long> leases,
    Timeline timeline,
    @Nullable ZoneId upgradeZone,
    boolean needsRepair) {

  /**
   * @param upTo its last window
   * @param seal that window's seal entry, or 0 if the rows differ from what the windows imply
   * @param jobs those left to do, oldest first
   * @param carried all that baselines have ever added, which bounds every sum in the space
   * @param written the last window of the last flush that held a write
   * @param lastOwnDay days up to this one always have rows of their own, since a restore or format
   *     1 may have made some
   */
  public record Flush(
      long upTo, long seal, List<Queued> jobs, long carried, long written, int lastOwnDay) {
    public static final Flush NONE = new Flush(0, 0, List.of(), 0, 0, Period.FIRST_DAY - 1);

    public Encoder writeTo(Encoder out) {
      out.number(upTo)
          .fixed(seal)
          .list(jobs, queued -> queued.job().match(new EditCodec(out.number(queued.window()))));
      return out.number(carried).number(written).number(lastOwnDay);
    }

    public static Flush read(Decoder in) {
      return new Flush(
          in.number(),
          in.fixed(),
          in.list(() -> new Queued(in.number(), EditCodec.readJob(in))),
          in.number(),
          in.number(),
          in.count());
    }

    /** The repair of format 1's rows, unless it is done. */
    public Optional<Job.Repair> repair() {
      return jobs.stream()
          .map(Queued::job)
          .filter(Job.Repair.class::isInstance)
          .map(Job.Repair.class::cast)
          .findAny();
    }
  }

  /**
   * What a backup keeps of a head.
   *
   * @param needsRepair whether its rows are of format 1
   */
  public record Exported(
      Secret secret,
      long upTo,
      long carried,
      Timeline timeline,
      @Nullable ZoneId upgradeZone,
      boolean needsRepair) {}

  public record Queued(long window, Job job) {}

  public record Pending(long record, int chunks, Flush flush) {}

  public static Head initial(RandomGenerator random, boolean urlIds) {
    Secret secret = new Secret(random.nextLong(), random.nextLong());
    return new Head(0, secret, urlIds, Flush.NONE, null, Map.of(), Timeline.FIRST, null, false);
  }

  public long upTo() {
    return done.upTo();
  }

  /** The last flush that was pinned, and so may have written rows. */
  public Flush latest() {
    return pending != null ? pending.flush() : done;
  }

  /** The state that no row read before this head is ahead of. */
  public Timeline.Point point() {
    return timeline.pointAt(latest().upTo()).orElseThrow();
  }

  /** Whether this store has been in that state. */
  public boolean hasPassed(Timeline.Point point) {
    return point.window() <= 0
        || (point.window() <= latest().upTo()
            && timeline.pointAt(point.window()).equals(Optional.of(point)));
  }

  /** After a recovery: no flush that began before can be pinned, and a new era begins. */
  public Head raise(Space space, long era) {
    ZoneId zone = needsRepair && upgradeZone == null ? space.timezone() : upgradeZone;
    return new Head(
        version + 1,
        secret,
        space.urlIds(),
        done,
        pending,
        leases,
        timeline.begin(era, latest().upTo()),
        zone,
        needsRepair);
  }

  public Head pin(Pending next) {
    return new Head(
        version + 1, secret, urlIds, done, next, Map.of(), timeline, upgradeZone, false);
  }

  /** Takes over what a backup's rows depend on, and pins them if it has any. */
  public Head adopt(Head.Exported source, Space space, long era, @Nullable Pending rows) {
    ZoneId zone = source.needsRepair() ? space.timezone() : source.upgradeZone();
    Timeline past = rows == null ? timeline : source.timeline().begin(era, source.upTo());
    return new Head(version + 1, source.secret(), urlIds, done, rows, Map.of(), past, zone, false);
  }

  public Head advance() {
    return new Head(
        version + 1,
        secret,
        urlIds,
        requireNonNull(pending).flush(),
        null,
        leases,
        timeline,
        upgradeZone,
        needsRepair);
  }

  public Head withLeases(Map<Long, Long> next) {
    return new Head(
        version + 1,
        secret,
        urlIds,
        done,
        pending,
        Map.copyOf(next),
        timeline,
        upgradeZone,
        needsRepair);
  }

  public boolean isLeased(long now) {
    return leases.values().stream().anyMatch(until -> until > now);
  }

  public byte[] encode() {
    Encoder out =
        new Encoder(128)
            .format()
            .number(version)
            .fixed(secret.high())
            .fixed(secret.low())
            .flag(urlIds);
    return done.writeTo(out)
        .optional(
            pending, next -> next.flush().writeTo(out.fixed(next.record()).number(next.chunks())))
        .map(leases, out::fixed)
        .list(timeline.eras(), era -> out.fixed(era.id()).number(era.firstWindow()))
        .optional(upgradeZone, zone -> out.text(zone.getId()))
        .flag(needsRepair)
        .toBytes();
  }

  public static Head decode(byte[] bytes) {
    Decoder in = new Decoder(bytes).format();
    return new Head(
        in.number(),
        new Secret(in.fixed(), in.fixed()),
        in.flag(),
        Flush.read(in),
        in.optional(() -> new Pending(in.fixed(), in.count(), Flush.read(in))),
        in.map(in::fixed),
        new Timeline(in.list(() -> new Timeline.Era(in.fixed(), in.number()))),
        in.optional(() -> ZoneId.of(in.text())),
        in.flag());
  }
}
