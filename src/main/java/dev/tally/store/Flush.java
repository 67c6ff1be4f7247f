package dev.tally.store;

import dev.tally.model.Job;
import dev.tally.model.Period;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a flush leaves behind besides its rows. The head and the journal both hold it.
 *
 * @param upTo its last window
 * @param era the one in which it was made
 * @param seal the id of that window's seal entry, or 0 if it had none
 * @param plain whether the rows changed just as the windows imply
 * @param jobs those left to do, oldest first
 * @param batches the number of each listed writer's last flushed batch
 * @param carried all that baselines and counters have ever added, which bounds every sum in the
 *     space
 * @param written the last window of the last flush that held a write
 * @param lastOwnDay days up to this one always have rows of their own, since a restore or format 1
 *     may have made some
 */
public record Flush(
    long upTo,
    long era,
    long seal,
    boolean plain,
    List<Queued> jobs,
    Map<Long, Long> batches,
    long carried,
    long written,
    int lastOwnDay) {
  public static final Flush NONE =
      new Flush(0, Timeline.FIRST_ERA, 0, false, List.of(), Map.of(), 0, 0, Period.FIRST_DAY - 1);

  /** A year of flushes: more windows than any row can be ahead of a head that was put back. */
  public static final long GAP = 1 << 24;

  public record Queued(long window, Job job) {}

  public Timeline.Point point() {
    return new Timeline.Point(era, upTo);
  }

  /** Whether format 1's rows are still being repaired, or summed by tag. */
  public boolean isUpgrading() {
    return repair().isPresent() || rebuild(Job.Rebuild.Part.TAGS).isPresent();
  }

  /** The first rebuild of this part that is not done. */
  public Optional<Job.Rebuild> rebuild(Job.Rebuild.Part part) {
    return jobs.stream()
        .map(Queued::job)
        .filter(Job.Rebuild.class::isInstance)
        .map(Job.Rebuild.class::cast)
        .filter(rebuild -> rebuild.parts().contains(part))
        .findFirst();
  }

  /** Which contents the totals of tags include. */
  public Predicate<String> summedByTag() {
    return repair().isPresent()
        ? content -> false
        : rebuild(Job.Rebuild.Part.TAGS)
            .<Predicate<String>>map(rebuild -> rebuild::hasPassed)
            .orElse(content -> true);
  }

  /** The repair of format 1's rows, unless it is done. */
  public Optional<Job.Repair> repair() {
    return jobs.stream()
        .map(Queued::job)
        .filter(Job.Repair.class::isInstance)
        .map(Job.Repair.class::cast)
        .findAny();
  }

  /** The same, as if many empty windows had followed. */
  Flush skipAhead(long nextEra) {
    return new Flush(upTo + GAP, nextEra, 0, false, jobs, batches, carried, written, lastOwnDay);
  }

  public Encoder writeTo(Encoder out) {
    out.number(upTo).fixed(era).fixed(seal).flag(plain);
    out.list(jobs, queued -> queued.job().match(new EditCodec(out.number(queued.window()))));
    return out.map(batches, out::fixed).number(carried).number(written).number(lastOwnDay);
  }

  public static Flush read(Decoder in) {
    return new Flush(
        in.number(),
        in.fixed(),
        in.fixed(),
        in.flag(),
        in.list(() -> new Queued(in.number(), EditCodec.readJob(in))),
        in.map(in::fixed),
        in.number(),
        in.number(),
        in.count());
  }
}
