package dev.tally.store;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which journal feeds a head, and which nodes write to it.
 *
 * <p>When the journal may have lost entries, a roll call begins: nothing is flushed until every
 * writer has appended again what it had acknowledged, or has been dismissed.
 *
 * @param store the {@link Store#stamp} of the store that this head belongs in
 * @param journal the journal's name; 0 until a head of format 1 is first raised
 * @param life the one life of that journal which may be flushed
 * @param writers oldest first
 * @param rollCall the head's version when the last roll call began
 * @param awaited the writers that have not answered it
 */
public record Roster(
    long store, long journal, long life, List<Long> writers, long rollCall, Set<Long> awaited) {
  /** Only nodes that were killed stay listed, so this is far above the living. */
  private static final int MAX_WRITERS = 500;

  /** With no writer yet. */
  public static Roster of(long store, long journal) {
    return new Roster(store, journal, 0, List.of(), 0, Set.of());
  }

  public Roster beginRollCall(long nextLife, long version) {
    return new Roster(store, journal, nextLife, writers, version, Set.copyOf(writers));
  }

  public Roster with(long writer) {
    if (writers.contains(writer)) {
      return this;
    }
    List<Long> all = Stream.concat(writers.stream(), Stream.of(writer)).toList();
    return new Roster(store, journal, life, all, rollCall, awaited)
        .without(Set.copyOf(all.subList(0, Math.max(0, all.size() - MAX_WRITERS))));
  }

  public Roster without(Set<Long> gone) {
    return new Roster(
        store,
        journal,
        life,
        writers.stream().filter(writer -> !gone.contains(writer)).toList(),
        rollCall,
        Set.copyOf(Sets.difference(awaited, gone)));
  }

  public Roster answeredBy(long writer) {
    return new Roster(
        store,
        journal,
        life,
        writers,
        rollCall,
        Set.copyOf(Sets.difference(awaited, Set.of(writer))));
  }

  Encoder writeTo(Encoder out) {
    return out.fixed(store)
        .fixed(journal)
        .fixed(life)
        .list(writers, out::fixed)
        .number(rollCall)
        .list(List.copyOf(awaited), out::fixed);
  }

  static Roster read(Decoder in) {
    return new Roster(
        in.fixed(),
        in.fixed(),
        in.fixed(),
        in.list(in::fixed),
        in.number(),
        Set.copyOf(in.list(in::fixed)));
  }
}
