package dev.tally.store;

import dev.tally.model.Counts;
import dev.tally.model.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A subject's last hours, by their first {@link Moment#quarter}. They stay packed until read. */
public final class Hours {
  public static final Hours NONE = new Hours(new byte[0]);

  /**
   * @param first its first quarter
   */
  public record Hour(int first, Counts counts) {}

  private final byte[] bytes;

  private Hours(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Hours unpack(byte @Nullable [] bytes) {
    return bytes == null || bytes.length == 0 ? NONE : new Hours(bytes);
  }

  /** Visitors are a day's, and are left out. */
  public static Hours of(SortedMap<Integer, Counts> byHour) {
    return of(
        byHour.entrySet().stream().map(each -> new Hour(each.getKey(), each.getValue())).toList());
  }

  /** From hours in their order. */
  public static Hours of(List<Hour> hours) {
    Set<Measure> all = new HashSet<>();
    for (Hour hour : hours) {
      if (!hour.counts().others().isEmpty()) {
        all.addAll(hour.counts().others().keySet());
      }
    }
    List<Measure> others = new ArrayList<>(all);
    others.sort(Comparator.comparing(Measure::label));
    Encoder out = new Encoder(32 + 4 * hours.size());
    out.list(others, out::measure);
    int empty = out.size();
    int last = 0;
    for (Hour hour : hours) {
      Counts counts = hour.counts();
      if (counts.views() != 0 || counts.likes() != 0 || !counts.others().isEmpty()) {
        out.number(hour.first() - (long) last).number(counts.views()).number(counts.likes());
        others.forEach(measure -> out.number(counts.get(measure)));
        last = hour.first();
      }
    }
    return out.size() == empty ? NONE : new Hours(out.toBytes());
  }

  /** A list of the caller's own, oldest first. */
  public List<Hour> list() {
    List<Hour> hours = new ArrayList<>();
    Decoder in = new Decoder(bytes);
    List<Measure> others = in.hasMore() ? in.list(in::measure) : List.of();
    for (int hour = 0; in.hasMore(); ) {
      hour += in.count();
      hours.add(new Hour(hour, new Counts(in.number(), 0, in.number(), numbers(others, in))));
    }
    return hours;
  }

  private static Map<Measure, Long> numbers(List<Measure> measures, Decoder in) {
    if (measures.isEmpty()) {
      return Map.of();
    }
    Map<Measure, Long> numbers = new HashMap<>();
    for (Measure measure : measures) {
      long number = in.number();
      if (number != 0) {
        numbers.put(measure, number);
      }
    }
    return numbers;
  }

  /** A map of the caller's own. */
  public NavigableMap<Integer, Counts> byHour() {
    NavigableMap<Integer, Counts> byHour = new TreeMap<>();
    list().forEach(hour -> byHour.put(hour.first(), hour.counts()));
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
