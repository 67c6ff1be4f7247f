package dev.tally.store;

import static java.util.Objects.requireNonNull;

import dev.tally.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a space's flushing stands. Every change is a compare-and-set that raises the version.
 *
 * @param done the last flush that was applied in full
 * @param pending a flush whose record is written and must be applied before any other
 * @param leases until when each export or check has paused flushing
 */
public record Head(
    long version,
    Traits traits,
    Flush done,
    @Nullable Pending pending,
    Map<Long, Long> leases,
    Timeline timeline,
    Roster roster) {
  public record Pending(long record, int chunks, Flush flush) {}

  /** What a backup keeps of a head. */
  public record Exported(Traits traits, long upTo, long carried, Timeline timeline) {}

  public static Head initial(Traits traits, Roster roster) {
    return new Head(0, traits, Flush.NONE, null, Map.of(), Timeline.FIRST, roster);
  }

  /**
   * All that stays of a deleted space, so that no node begins it again.
   *
   * @param journal the name of the one that it had
   */
  public static Head tombstone(long version, long journal) {
    return new Head(
        version,
        Traits.plain(new Secret(0, 0), false, false),
        Flush.NONE,
        null,
        Map.of(),
        Timeline.ENDED,
        Roster.of(0, journal));
  }

  public boolean isTombstone() {
    return timeline.equals(Timeline.ENDED);
  }

  public Secret secret() {
    return traits.secret();
  }

  public long upTo() {
    return done.upTo();
  }

  /** The last flush that was pinned, and so may have written rows. */
  public Flush latest() {
    return pending != null ? pending.flush() : done;
  }

  /** Whether this store has been in that state. */
  public boolean hasPassed(Timeline.Point point) {
    return point.window() <= 0
        || (point.window() <= latest().upTo()
            && timeline.pointAt(point.window()).equals(Optional.of(point)));
  }

  /** After a recovery: no flush that began before can be pinned, and a new era begins. */
  public Head raise(Traits nextTraits, long era, Roster nextRoster) {
    return new Head(
        version + 1,
        nextTraits,
        done,
        pending,
        leases,
        timeline.begin(era, latest().upTo()),
        nextRoster);
  }

  /** For a store that was copied or put back: it gets a journal of its own, and no past. */
  public Head fork(long era, Roster nextRoster) {
    return new Head(
        version + 1,
        traits,
        latest().skipAhead(era),
        null,
        Map.of(),
        new Timeline(List.of(new Timeline.Era(era, 0))),
        nextRoster);
  }

  public Head pin(Pending next) {
    return new Head(version + 1, traits.jobsQueued(), done, next, Map.of(), timeline, roster);
  }

  /** Takes over what a backup's rows depend on, and pins them if it has any. */
  public Head adopt(Exported source, Traits adopted, @Nullable Pending rows) {
    Timeline past =
        rows == null ? timeline : source.timeline().begin(rows.flush().era(), source.upTo());
    return new Head(version + 1, adopted.repairQueued(), done, rows, Map.of(), past, roster);
  }

  public Head advance() {
    return new Head(
        version + 1, traits, requireNonNull(pending).flush(), null, leases, timeline, roster);
  }

  public Head withLeases(Map<Long, Long> next) {
    return new Head(version + 1, traits, done, pending, Map.copyOf(next), timeline, roster);
  }

  public Head withRoster(Roster next) {
    return new Head(version + 1, traits, done, pending, leases, timeline, next);
  }

  public boolean isLeased(long now) {
    return leases.values().stream().anyMatch(until -> until > now);
  }

  public byte[] encode() {
    Encoder out = new Encoder(256).format().number(version);
    done.writeTo(traits.writeTo(out))
        .optional(
            pending, next -> next.flush().writeTo(out.fixed(next.record()).number(next.chunks())))
        .map(leases, out::fixed)
        .list(timeline.eras(), era -> out.fixed(era.id()).number(era.firstWindow()));
    return roster.writeTo(out).toBytes();
  }

  public static Head decode(byte[] bytes) {
    Decoder in = new Decoder(bytes).format();
    return new Head(
        in.number(),
        Traits.read(in),
        Flush.read(in),
        in.optional(() -> new Pending(in.fixed(), in.count(), Flush.read(in))),
        in.map(in::fixed),
        new Timeline(in.list(() -> new Timeline.Era(in.fixed(), in.number()))),
        Roster.read(in));
  }
}
