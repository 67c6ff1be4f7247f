package dev.tally.simulation;

import dev.tally.model.Cooldown;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Event;
import dev.tally.model.Job;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Outcome;
import dev.tally.model.Period;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The counting rules on plain maps, with no journal, windows or caches. */
final class Model {
  record Pair(String content, String user, String kind) {
    /** The same for all kinds of a choice. */
    Pair slot() {
      return new Pair(content, user, kind.equals("down") ? Measure.LIKES.name() : kind);
    }
  }

  final Map<RowKey.Count, Counts> counts = new HashMap<>();
  final Map<RowKey.Count, Counts> baselines = new HashMap<>();
  final Map<String, List<String>> tags = new HashMap<>();
  final Map<Pair, Place> likes = new HashMap<>();
  final Map<String, Long> importedLines = new HashMap<>();

  /** False once a move was appended again, which may number its like anew. */
  boolean keepsArrivals = true;

  private final Map<Pair, Long> wishedAt = new HashMap<>();
  private final Space space;

  Model(Space space) {
    this.space = space;
  }

  /** The id is empty for the space. */
  static RowKey.Count allTime(String id) {
    return RowKey.Count.total(Subject.stored(id));
  }

  Model copy() {
    Model copy = new Model(space);
    copy.counts.putAll(counts);
    copy.baselines.putAll(baselines);
    copy.tags.putAll(tags);
    copy.likes.putAll(likes);
    copy.importedLines.putAll(importedLines);
    copy.wishedAt.putAll(wishedAt);
    copy.keepsArrivals = keepsArrivals;
    return copy;
  }

  Counts counts(RowKey.Count row) {
    return counts.getOrDefault(row, Counts.ZERO);
  }

  List<String> tags(String content) {
    return tags.getOrDefault(content, List.of());
  }

  Outcome view(Event.View view, long at, Memory.Sight sight) {
    boolean counted = sight.cooledDown();
    if (space.cooldown() instanceof Cooldown.Once && view.viewer() != null) {
      Pair pair = new Pair(view.content(), view.viewer().toString(), Like.VIEWED);
      counted = likes.putIfAbsent(pair, new Place(0, 0)) == null;
    }
    int day = space.dayOf(at);
    book(view.content(), day, Counts.of(Measure.VIEWS, counted ? 1 : 0));
    addIn(
        view.content(), Period.day(day), Counts.of(Measure.VISITORS, sight.newToContent() ? 1 : 0));
    addIn("", Period.day(day), Counts.of(Measure.VISITORS, sight.newToSpace() ? 1 : 0));
    return counted ? Outcome.COUNTED : Outcome.COOLDOWN;
  }

  Outcome wish(Event.Wish wish, Place place, long rank, boolean fresh) {
    Pair pair = new Pair(wish.content(), wish.user(), wish.kind());
    boolean liked = likes.containsKey(pair);
    boolean applies = fresh && rank >= wishedAt.getOrDefault(pair.slot(), 0L);
    if (applies) {
      wishedAt.merge(pair.slot(), rank == Like.ON_ARRIVAL ? place.since() : rank, Math::max);
    }
    if (!applies || liked == wish.liked()) {
      return liked ? Outcome.STILL_LIKED : Outcome.STILL_UNLIKED;
    }
    for (Pair sibling : liked(each -> !liked && each.slot().equals(pair.slot()))) {
      likes.remove(sibling);
      book(
          wish.content(),
          space.dayOf(place.since()),
          Counts.of(Measure.ofKind(sibling.kind()), -1));
    }
    likes.compute(pair, (key, before) -> liked ? null : place);
    book(
        wish.content(),
        space.dayOf(place.since()),
        Counts.of(Measure.ofKind(wish.kind()), liked ? -1 : 1));
    return liked ? Outcome.UNLIKED : Outcome.LIKED;
  }

  /**
   * One half of a like's move. The half that arrives gives way to what its user holds.
   *
   * @param like null if the mover found none
   */
  Outcome move(Event.Move half, Like.Held like, long at, long rank) {
    Pair pair = new Pair(half.content(), half.user(), like == null ? half.kind() : like.kind());
    keepsArrivals &= rank == Like.ON_ARRIVAL || rank == Like.NEVER;
    boolean liked = likes.containsKey(pair);
    if (rank >= wishedAt.getOrDefault(pair.slot(), 0L)) {
      wishedAt.merge(pair.slot(), rank == Like.ON_ARRIVAL ? at : rank, Math::max);
      if (half.leaves() ? liked : liked(each -> each.slot().equals(pair.slot())).isEmpty()) {
        likes.compute(pair, (key, before) -> liked ? null : like.place());
        book(
            half.content(),
            space.dayOf(like.place().since()),
            Counts.of(Measure.ofKind(pair.kind()), liked ? -1 : 1));
      }
    }
    return Outcome.of(liked, likes.containsKey(pair));
  }

  Outcome add(Event.Add add, long at) {
    book(add.content(), space.dayOf(at), Counts.of(Measure.ofCounter(add.counter()), add.by()));
    return Outcome.COUNTED;
  }

  /** Baselines and jobs wait for a flush. */
  Outcome edit(Edit edit) {
    if (edit instanceof Edit.Describe tagged) {
      tags.put(tagged.content(), tagged.tags());
    } else if (edit instanceof Edit.Progress progress) {
      importedLines.put(progress.name(), progress.lines());
    }
    return Outcome.EDITED;
  }

  void set(Edit.Baseline baseline) {
    RowKey.Count row = baseline.row();
    Counts before = (baseline.total() ? counts : baselines).getOrDefault(row, Counts.ZERO);
    baseline
        .counts()
        .forEach(
            (measure, wanted) -> {
              Counts change = Counts.of(measure, wanted - before.get(measure));
              boolean isLikes = measure.type() == Measure.Type.KIND;
              long had = baselines.getOrDefault(row, Counts.ZERO).get(measure);
              addBaseline(
                  row,
                  isLikes && had + change.get(measure) < 0 ? Counts.of(measure, -had) : change);
            });
    liftViews(allTime(row.id()));
    liftViews(new RowKey.Count(Subject.SPACE, row.period()));
    liftViews(allTime(""));
  }

  private void liftViews(RowKey.Count row) {
    addBaseline(row, Counts.of(Measure.VIEWS, Math.max(0, -counts(row).views())));
  }

  private void addBaseline(RowKey.Count row, Counts change) {
    add(baselines, row, change);
    addIn(row.id(), row.period(), change);
    if (!row.id().isEmpty()) {
      addIn("", row.period(), change);
    }
  }

  void run(Job job, long now) {
    if (job instanceof Job.Erase erase) {
      for (Pair pair : liked(each -> each.user().equals(erase.user()))) {
        book(
            pair.content(),
            space.dayOf(likes.get(pair).since()),
            Counts.of(Measure.ofKind(pair.kind()), -1));
        withdraw(pair, now);
      }
    } else if (job instanceof Job.MergeUser merge) {
      liked(each -> each.user().equals(merge.user()))
          .forEach(pair -> move(pair, new Pair(pair.content(), merge.into(), pair.kind()), now));
    } else if (job instanceof Job.Merge merge) {
      merge(merge.content(), merge.into(), now);
    } else if (job instanceof Job.Delete delete) {
      for (Pair pair : liked(each -> each.content().equals(delete.content()))) {
        likes.remove(pair);
        wishedAt.remove(pair.slot());
      }
      Counts gone = counts(allTime(delete.content()));
      add(counts, allTime(""), Counts.of(Measure.VISITORS, gone.visitors()).minus(gone));
      empty(delete.content());
      liftViews(allTime(""));
    }
  }

  private void move(Pair pair, Pair target, long now) {
    if (liked(each -> each.slot().equals(target.slot())).isEmpty()) {
      likes.put(target, likes.get(pair));
      wishedAt.merge(target.slot(), wishedAt.getOrDefault(pair.slot(), 0L), Math::max);
    } else if (!pair.kind().equals(Like.VIEWED)) {
      book(
          pair.content(),
          space.dayOf(likes.get(pair).since()),
          Counts.of(Measure.ofKind(pair.kind()), -1));
    }
    withdraw(pair, now);
  }

  private void merge(String content, String into, long now) {
    liked(each -> each.content().equals(content))
        .forEach(pair -> move(pair, new Pair(into, pair.user(), pair.kind()), now));
    for (Map<RowKey.Count, Counts> rows : List.of(counts, baselines)) {
      for (RowKey.Count row : new ArrayList<>(rows.keySet())) {
        if (row.id().equals(content)) {
          add(rows, new RowKey.Count(Subject.content(into), row.period()), rows.get(row));
        }
      }
    }
    empty(content);
  }

  private List<Pair> liked(Predicate<Pair> which) {
    return likes.keySet().stream().filter(which).toList();
  }

  private void withdraw(Pair pair, long now) {
    likes.remove(pair);
    wishedAt.merge(pair.slot(), now, Math::max);
  }

  private void empty(String content) {
    counts.keySet().removeIf(row -> row.id().equals(content));
    baselines.keySet().removeIf(row -> row.id().equals(content));
    tags.remove(content);
  }

  private void book(String content, int day, Counts change) {
    addIn(content, Period.day(day), change);
    addIn("", Period.day(day), change);
  }

  private void addIn(String content, Period period, Counts change) {
    add(counts, allTime(content), change);
    if (!period.equals(Period.ALL_TIME)) {
      add(counts, new RowKey.Count(Subject.stored(content), period), change);
    }
  }

  /** Keeps no zeros, so that maps compare. */
  private static void add(Map<RowKey.Count, Counts> rows, RowKey.Count row, Counts change) {
    Counts sum = rows.getOrDefault(row, Counts.ZERO).plus(change);
    rows.compute(row, (key, before) -> sum.isZero() ? null : sum);
  }
}
