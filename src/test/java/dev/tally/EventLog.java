package dev.tally;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** What happened, as a plain list from which any answer can be summed. */
final class EventLog {
  /**
   * @param at when it counts in days and hours
   * @param weighedAt when it counts in trending
   */
  record Entry(String content, String measure, long change, Instant at, Instant weighedAt) {}

  /** The measure of each kind. The last two are a choice. */
  static final Map<String, String> KINDS =
      ImmutableMap.of("like", "likes", "up", "up", "down", "down");

  record Slot(String content, String user, boolean isVote) {}

  /**
   * @param arrival its place in the feed, or -1
   */
  record Standing(String kind, Instant since, long arrival) {}

  final List<Entry> entries = new ArrayList<>();
  final Map<Slot, Standing> likes = new HashMap<>();
  final Map<String, List<String>> tags = new HashMap<>();
  final Set<String> hidden = new HashSet<>();
  private final Map<Slot, Instant> wishedAt = new HashMap<>();
  private long arrivals;

  void count(String content, String measure, long change, Instant at) {
    entries.add(new Entry(content, measure, change, at, at));
  }

  void wish(String content, String user, String kind, boolean liked, Instant at, boolean dated) {
    Slot slot = new Slot(content, user, !kind.equals("like"));
    if (dated && at.isBefore(wishedAt.getOrDefault(slot, Instant.EPOCH))) {
      return;
    }
    wishedAt.merge(slot, at, Comparators::max);
    Standing held = likes.get(slot);
    if (liked == (held != null && held.kind().equals(kind))) {
      return;
    } else if (held != null) {
      entries.add(new Entry(content, KINDS.get(held.kind()), -1, at, held.since()));
      likes.remove(slot);
    }
    if (liked) {
      likes.put(slot, new Standing(kind, at, dated ? -1 : arrivals++));
      count(content, KINDS.get(kind), 1, at);
    }
  }

  /**
   * @param target null to erase
   */
  void move(Predicate<Slot> which, UnaryOperator<Slot> target, Instant now) {
    for (Slot slot : likes.keySet().stream().filter(which).toList()) {
      Standing held = likes.remove(slot);
      if (target == null || likes.putIfAbsent(target.apply(slot), held) != null) {
        count(slot.content(), KINDS.get(held.kind()), -1, held.since());
      } else {
        wishedAt.merge(target.apply(slot), wishedAt.get(slot), Comparators::max);
      }
      wishedAt.put(slot, now);
    }
  }

  void merge(String content, String into, Instant now) {
    move(
        slot -> slot.content().equals(content),
        slot -> new Slot(into, slot.user(), slot.isVote()),
        now);
    entries.replaceAll(
        entry ->
            entry.content().equals(content)
                ? new Entry(into, entry.measure(), entry.change(), entry.at(), entry.weighedAt())
                : entry);
    tags.remove(content);
    if (hidden.remove(content)) {
      hidden.add(into);
    }
  }

  boolean hasTag(String content, String tag) {
    return tags.getOrDefault(content, List.of()).contains(tag);
  }

  /** By content; {@code vote} is the score. */
  Map<String, Long> sums(String measure, Predicate<Entry> which) {
    Map<String, Long> sums = new HashMap<>();
    for (Entry entry : entries) {
      long weight =
          measure.equals("vote")
              ? Map.of("up", 1, "down", -1).getOrDefault(entry.measure(), 0)
              : entry.measure().equals(measure) ? 1 : 0;
      if (weight != 0 && which.test(entry)) {
        sums.merge(entry.content(), weight * entry.change(), Long::sum);
      }
    }
    return sums;
  }

  long sum(String measure, Predicate<Entry> which) {
    return sums(measure, which).values().stream().mapToLong(each -> each).sum();
  }
}
