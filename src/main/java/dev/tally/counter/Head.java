package dev.tally.counter;

import static java.util.Objects.requireNonNull;

import dev.tally.model.Edit;
import dev.tally.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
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
    Secret secret,
    boolean urlIds,
    Flush done,
    @Nullable Pending pending,
    Map<Long, Long> leases) {

  /**
   * @param upTo its last window
   * @param seal that window's seal entry, or 0 if the rows differ from what the windows imply
   * @param jobs those left to do, oldest first
   */
  public record Flush(long upTo, long seal, List<Queued> jobs) {}

  public record Queued(long window, Edit.Job job) {}

  public record Pending(long record, int chunks, Flush flush) {}

  public static Head initial(RandomGenerator random, boolean urlIds) {
    Secret secret = new Secret(random.nextLong(), random.nextLong());
    return new Head(0, secret, urlIds, new Flush(0, 0, List.of()), null, Map.of());
  }

  public long upTo() {
    return done.upTo();
  }

  public Head raise(boolean nextUrlIds) {
    return new Head(version + 1, secret, nextUrlIds, done, pending, leases);
  }

  public Head pin(Pending next) {
    return new Head(version + 1, secret, urlIds, done, next, Map.of());
  }

  /** Takes over a backup's secret, and pins its rows if it has any. */
  public Head adopt(Secret restored, @Nullable Pending rows) {
    return new Head(version + 1, restored, urlIds, done, rows, Map.of());
  }

  public Head advance() {
    return new Head(version + 1, secret, urlIds, requireNonNull(pending).flush(), null, leases);
  }

  public Head withLeases(Map<Long, Long> next) {
    return new Head(version + 1, secret, urlIds, done, pending, Map.copyOf(next));
  }

  public boolean isLeased(long now) {
    return leases.values().stream().anyMatch(until -> until > now);
  }

  public byte[] encode() {
    Encoder out =
        new Encoder(128).number(version).fixed(secret.high()).fixed(secret.low()).flag(urlIds);
    out.flush(done).flag(pending != null);
    if (pending != null) {
      out.fixed(pending.record()).number(pending.chunks()).flush(pending.flush());
    }
    out.number(leases.size());
    leases.forEach((id, until) -> out.fixed(id).number(until));
    return out.toBytes();
  }

  public static Head decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    return new Head(
        in.number(),
        new Secret(in.fixed(), in.fixed()),
        in.flag(),
        in.flush(),
        in.flag() ? new Pending(in.fixed(), in.count(), in.flush()) : null,
        in.map(in::fixed));
  }
}
