package dev.tally.counter.live;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import dev.tally.counter.node.Limits;
import dev.tally.journal.BatchItem;
import dev.tally.model.Counts;
import dev.tally.model.Edit;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Moment;
import dev.tally.model.Period;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows which rows an event or a correction changes, and collects the changes: what counts for a
 * content counts for its space, and what counts on a day counts in the total.
 */
public final class Rollup {
  private static final Counts VIEW = Counts.of(Measure.VIEWS, 1);
  private static final Counts VISITOR = Counts.of(Measure.VISITORS, 1);
  private static final Counts BOTH = VIEW.plus(VISITOR);

  private final Map<String, RowDelta> contents = new HashMap<>();
  private final RowDelta space = new RowDelta();
  private Period.Day lastDay = new Period.Day(0);
  private int extraRows;
  private boolean frozen;

  /** The row and those that include it, each before the rows that include it in turn. */
  public static List<RowKey.Count> including(RowKey.Count row) {
    return Stream.of(row.subject(), Subject.SPACE)
        .flatMap(
            subject ->
                Stream.of(new RowKey.Count(subject, row.period()), RowKey.Count.total(subject)))
        .distinct()
        .toList();
  }

  /** The changes of all of them, in this order. */
  public static Rollup sum(List<Rollup> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Rollup sum = new Rollup();
    parts.forEach(
        part ->
            part.subjects()
                .forEach(subject -> sum.edit(subject).add(requireNonNull(part.of(subject)))));
    return sum.freeze();
  }

  /** A visitor can be new to a content and known to its space. */
  void view(BatchItem.Judged view) {
    boolean counted = view.counted();
    if (counted || view.newToContent()) {
      addToContent(
          view.content(), view.when(), !counted ? VISITOR : view.newToContent() ? BOTH : VIEW);
    }
    if (counted || view.newToSpace()) {
      add(edit(Subject.SPACE), view.when(), !counted ? VISITOR : view.newToSpace() ? BOTH : VIEW);
    }
  }

  void count(String content, Moment when, Counts change) {
    addToContent(content, when, change);
    add(space, when, change);
  }

  private void addToContent(String content, Moment when, Counts change) {
    // Not inlined, since edit changes extraRows too.
    int grown = add(edit(content), when, change);
    extraRows += grown;
  }

  private int add(RowDelta delta, Moment when, Counts change) {
    return delta.add(day(when.day()), when.quarter(), change);
  }

  /**
   * Counts what a wish has made of its pair.
   *
   * @param times 1, or -1 to take that back
   */
  public void wish(BatchItem.Wish wish, Like before, Like after, int times) {
    Like.Held ended = before.held();
    Like.Held begun = after.held();
    if (ended != null && !ended.equals(begun) && wish.moved() == null) {
      withdraw(wish.content(), wish.when(), ended, times);
    } else if (ended != null && !ended.equals(begun)) {
      count(wish.content(), wish.when(), Counts.of(Measure.ofKind(ended.kind()), -times));
    }
    if (begun != null && !begun.equals(ended)) {
      count(wish.content(), wish.when(), Counts.of(Measure.ofKind(begun.kind()), times));
    }
  }

  /** Counts a like's end. In trending it takes back what the like added. */
  public void withdraw(String content, Moment when, Like.Held like, int times) {
    Counts one = Counts.of(Measure.ofKind(like.kind()), times);
    count(content, when, one.negated());
    int liked = Moment.quarterOf(like.place().since());
    if (liked != when.quarter()) {
      edit(content).shiftHeat(when.quarter(), one);
      edit(content).shiftHeat(liked, one.negated());
    }
  }

  /** Changes a row's baseline, and the counts of all that are {@link #including} it. */
  public void rebase(RowKey.Count row, Counts change) {
    adjust(row, change, change);
    if (!row.subject().equals(Subject.SPACE)) {
      space.add(row.period(), Moment.NO_QUARTER, change);
    }
  }

  /** Changes one subject alone, as when counts move from one content to another. */
  public void adjust(RowKey.Count row, Counts change, Counts ofBaseline) {
    RowDelta delta = edit(row.subject());
    delta.add(row.period(), Moment.NO_QUARTER, change);
    delta.addBaseline(row.period(), ofBaseline);
  }

  /** Has a flush look at a row, though its counts stay. */
  public void touch(RowKey.Count row) {
    adjust(row, Counts.ZERO, Counts.ZERO);
  }

  public void describe(Edit.Describe describe) {
    edit(describe.content()).describe(describe);
  }

  public void replaceRecent(Subject subject, Row.Recent recent) {
    touch(RowKey.Count.total(subject));
    edit(subject).replaceRecent(recent);
  }

  public Row.Recent applyTo(Subject subject, Row.Recent stored, RecentRules rules) {
    RowDelta delta = of(subject);
    return delta == null ? stored : delta.applyTo(stored, rules);
  }

  /** From now on it refuses changes, so another thread may read it. */
  public Rollup freeze() {
    frozen = true;
    return this;
  }

  public Row.Count applyTo(Row.Count row, long upTo) {
    RowDelta delta = of(row.key().subject());
    return delta == null ? row : delta.applyTo(row, upTo);
  }

  public Stream<Subject> subjects() {
    return Stream.concat(
        Stream.of(Subject.SPACE), contents.keySet().stream().map(Subject::content));
  }

  public boolean changes(Subject subject) {
    return of(subject) != null;
  }

  /** The epoch days of a subject that change. */
  public void forEachDay(Subject subject, IntConsumer each) {
    RowDelta delta = of(subject);
    if (delta != null) {
      delta.forEachPeriod(
          period -> {
            if (period instanceof Period.Day day) {
              each.accept(day.epochDay());
            }
          });
    }
  }

  /** Its contents, and their long ids, further days, quarters and measures, in rows. */
  public int size() {
    return contents.size() + extraRows;
  }

  private @Nullable RowDelta of(Subject subject) {
    return subject.equals(Subject.SPACE) ? space : contents.get(subject.storedId());
  }

  private RowDelta edit(Subject subject) {
    Preconditions.checkState(!frozen);
    return subject.equals(Subject.SPACE) ? space : edit(subject.storedId());
  }

  private RowDelta edit(String content) {
    Preconditions.checkState(!frozen);
    RowDelta delta = contents.get(content);
    if (delta == null) {
      delta = new RowDelta();
      contents.put(content, delta);
      extraRows += Limits.rowsOfText(content.length());
    }
    return delta;
  }

  /** One object for all events of a day. */
  private Period day(int day) {
    if (lastDay.epochDay() != day) {
      lastDay = new Period.Day(day);
    }
    return lastDay;
  }
}
