package dev.tally.store;

import dev.tally.model.Counts;
import dev.tally.model.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A subject's last hours, by their first {@link Moment#quarter}. They stay packed until read. */
public final class Hours {
  public static final Hours NONE = new Hours(new byte[0]);

  private final byte[] bytes;

  private Hours(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Hours unpack(byte @Nullable [] bytes) {
    return bytes == null || bytes.length == 0 ? NONE : new Hours(bytes);
  }

  /** Visitors are a day's, and are left out. */
  public static Hours of(SortedMap<Integer, Counts> byHour) {
    Map<String, Measure> others = new TreeMap<>();
    byHour
        .values()
        .forEach(
            counts -> counts.others().keySet().forEach(each -> others.put(each.label(), each)));
    Encoder out = new Encoder(32 + 4 * byHour.size());
    out.list(List.copyOf(others.keySet()), out::text);
    int empty = out.size();
    int last = 0;
    for (Map.Entry<Integer, Counts> hour : byHour.entrySet()) {
      Counts counts = hour.getValue();
      if (counts.views() != 0 || counts.likes() != 0 || !counts.others().isEmpty()) {
        out.number(hour.getKey() - (long) last).number(counts.views()).number(counts.likes());
        others.values().forEach(measure -> out.number(counts.get(measure)));
        last = hour.getKey();
      }
    }
    return out.size() == empty ? NONE : new Hours(out.toBytes());
  }

  /** A map of the caller's own. */
  public NavigableMap<Integer, Counts> byHour() {
    NavigableMap<Integer, Counts> byHour = new TreeMap<>();
    Decoder in = new Decoder(bytes);
    List<Measure> others = in.hasMore() ? in.list(in::measure) : List.of();
    for (int hour = 0; in.hasMore(); ) {
      hour += in.count();
      Counts counts = new Counts(in.number(), 0, in.number(), Map.of());
      for (Measure measure : others) {
        counts = counts.plus(Counts.of(measure, in.number()));
      }
      byHour.put(hour, counts);
    }
    return byHour;
  }

  public byte[] packed() {
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Hours hours && Arrays.equals(bytes, hours.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return byHour().toString();
  }
}
