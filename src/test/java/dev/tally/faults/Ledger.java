package dev.tally.faults;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The plain model: every acknowledged write, and the counts that they allow.
 *
 * <p>While Redis keeps its data, each range is one number. When it loses some, no acknowledged
 * write may go. But a view that was under way has lost its key, and may apply at every attempt, and
 * a viewer may count once more. Only if a node fails too are the writes in doubt that were not
 * known to be flushed. Nothing else is forgiven.
 */
final class Ledger {
  /** Each of {@code mustLike} is a liker, and every liker is one of {@code mayLike}. */
  record Allowed(
      Range<Long> views, Range<Long> visitors, Set<String> mustLike, Set<String> mayLike) {}

  private record Line(Write write, int attempts, Range<Long> nanos) {}

  private final Map<List<String>, List<Line>> lines = new HashMap<>();
  private final List<Range<Long>> losses = new ArrayList<>();
  private final List<Range<Long>> doubts = new ArrayList<>();
  private int visitsPerViewer = 1;

  /** Books writes as acknowledged now. One user's likes must be booked in the order sent. */
  synchronized void acknowledged(String space, List<Write> writes, int attempts, long sentNanos) {
    var nanos = Range.closed(sentNanos, System.nanoTime());
    for (Write write : writes) {
      lines
          .computeIfAbsent(List.of(space, write.content()), key -> new ArrayList<>())
          .add(new Line(write, attempts, nanos));
    }
  }

  /** Redis has lost data, between that time and now. */
  synchronized void lostSince(long nanos) {
    losses.add(Range.closed(nanos, System.nanoTime()));
    forgetViewers();
  }

  /** A node has failed too, and the last flush known to be complete was asked for at that time. */
  synchronized void doubtSince(long flushNanos) {
    doubts.add(Range.closed(flushNanos, System.nanoTime()));
    lostSince(flushNanos);
  }

  synchronized void forgetViewers() {
    visitsPerViewer++;
  }

  synchronized Allowed allowed(String space, String content) {
    long leastAnonymous = 0;
    long mostAnonymous = 0;
    Set<String> sureViewers = new HashSet<>();
    Multiset<String> viewerAttempts = HashMultiset.create();
    Set<String> mustLike = new HashSet<>();
    Set<String> mayLike = new HashSet<>();
    for (Line line : lines.getOrDefault(List.of(space, content), List.of())) {
      boolean sure = doubts.stream().noneMatch(line.nanos()::isConnected);
      String user = line.write().user();
      if (user == null) {
        leastAnonymous += sure ? 1 : 0;
        mostAnonymous += losses.stream().anyMatch(line.nanos()::isConnected) ? line.attempts() : 1;
      } else if (line.write().isView()) {
        viewerAttempts.add(user, line.attempts());
        if (sure) {
          sureViewers.add(user);
        }
      } else if (line.write().type().equals("like")) {
        mayLike.add(user);
        if (sure) {
          mustLike.add(user);
        }
      } else {
        mustLike.remove(user);
        if (sure) {
          mayLike.remove(user);
        }
      }
    }
    long leastVisitors = sureViewers.size();
    long mostVisitors =
        viewerAttempts.entrySet().stream()
            .mapToLong(viewer -> Math.min(viewer.getCount(), visitsPerViewer))
            .sum();
    return new Allowed(
        Range.closed(leastAnonymous + leastVisitors, mostAnonymous + mostVisitors),
        Range.closed(leastVisitors, mostVisitors),
        mustLike,
        mayLike);
  }
}
