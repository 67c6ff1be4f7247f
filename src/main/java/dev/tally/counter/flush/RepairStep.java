package dev.tally.counter.flush;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.async.Sequence;
import dev.tally.counter.node.Node;
import dev.tally.model.Edit;
import dev.tally.model.Job;
import dev.tally.model.Period;
import dev.tally.model.RowKey;
import dev.tally.model.Space;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import dev.tally.text.PageIds;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One flush's share of the repair of format 1's rows. It lifts the baselines that could leave a
 * count below zero, and merges the pages whose ids differ only by a tracking parameter.
 */
final class RepairStep {
  /** The import whose digest is the time of the upgrade, in a space that had imports before. */
  private static final RowKey.Import UPGRADE_IMPORT = new RowKey.Import(Edit.Progress.UPGRADE);

  private static final int ROWS_PER_READ = 2000;
  private static final int ROWS_PER_FLUSH = 50_000;
  private static final int MERGES_PER_FLUSH = 2000;
  private static final int MERGES_AT_ONCE = 25;

  /** As many as a backup's line may have. */
  private static final int MAX_TAGS = 256;

  private final Node node;
  private final Space space;
  private final long upTo;
  private final RowChanges changes;
  private final JobStep jobs;
  private RowKey.@Nullable Count after;
  private int rows;
  private int merges;
  private int lastDay;
  private boolean stageDone;

  RepairStep(Node node, Space space, long upTo, RowChanges changes, JobStep jobs) {
    this.upTo = upTo;
    this.node = node;
    this.space = space;
    this.changes = changes;
    this.jobs = jobs;
  }

  /** Gives what is left of the repair. */
  Future<Optional<Job>> run(Job.Repair repair) {
    after = repair.after();
    lastDay = repair.lastDay();
    Future<?> step =
        switch (repair.stage()) {
          case DAYS -> scan(Indexes.Table.DAYS, this::liftContents);
          case CONTENTS -> scan(Indexes.Table.CONTENTS, this::liftContents);
          case SPACE ->
              liftSpace().compose(lifted -> dateImports()).onSuccess(done -> stageDone = true);
          case IDS -> scan(Indexes.Table.CONTENTS, this::mergeSpellings);
        };
    return step.map(done -> rest(repair.stage(), repair.rows() + rows));
  }

  private Optional<Job> rest(Job.Repair.Stage stage, long read) {
    if (!stageDone) {
      return Optional.of(new Job.Repair(stage, after, read, lastDay));
    }
    Job.Repair.Stage last = space.urlIds() ? Job.Repair.Stage.IDS : Job.Repair.Stage.SPACE;
    return Optional.of(
        stage == last ? rebuild() : new Job.Repair(stage.next(), null, read, lastDay));
  }

  private Job rebuild() {
    return new Job.Rebuild(Set.of(Job.Rebuild.Part.values()), !space.choices().isEmpty(), null);
  }

  /**
   * @param mend gives how many rows from the page's start are done
   */
  private Future<Void> scan(Indexes.Table table, Function<List<Row.Count>, Future<Integer>> mend) {
    return Sequence.repeat(
        () ->
            node.indexes()
                .all(space.storedName(), table, after, ROWS_PER_READ)
                .map(page -> page.stream().map(Row.Count.class::cast).toList())
                .compose(
                    page ->
                        mend.apply(page)
                            .map(
                                done -> {
                                  rows += done;
                                  after = done == 0 ? after : page.get(done - 1).key();
                                  stageDone = done == page.size() && done < ROWS_PER_READ;
                                  return done == ROWS_PER_READ && rows < ROWS_PER_FLUSH;
                                })));
  }

  private Future<Integer> liftContents(List<Row.Count> page) {
    page.forEach(
        row -> lastDay = Math.max(lastDay, row.key().period().match(() -> lastDay, day -> day)));
    page.stream().filter(row -> !row.key().subject().equals(Subject.SPACE)).forEach(changes::lift);
    return succeededFuture(page.size());
  }

  private Future<?> liftSpace() {
    return node.countsOf(space.storedName(), Subject.SPACE, Period.FIRST_DAY, Period.LAST_DAY)
        .onSuccess(
            stored -> {
              stored.days().map(stored::count).forEach(changes::lift);
              changes.lift(stored.total(Subject.SPACE));
              changes.carry(stored.total(Subject.SPACE).counts());
            });
  }

  /** An importer cannot recognise what an older one sent, so it must know until when that was. */
  private Future<?> dateImports() {
    return node.indexes()
        .all(space.storedName(), Indexes.Table.IMPORTS, null, 1)
        .onSuccess(
            imports -> {
              if (!imports.isEmpty()) {
                jobs.put(
                    new Row.Import(UPGRADE_IMPORT, 1, node.clock().instant().toString(), upTo),
                    true);
              }
            });
  }

  /** A content with more likes than one step moves stays ahead of the scan until it is empty. */
  private Future<Integer> mergeSpellings(List<Row.Count> page) {
    Deque<Row.Count> left = new ArrayDeque<>(page.stream().filter(this::isMisspelt).toList());
    return Sequence.repeat(
            () -> {
              if (left.isEmpty() || jobs.isFull() || merges >= MERGES_PER_FLUSH) {
                return succeededFuture(false);
              }
              List<Row.Count> some = left.stream().limit(MERGES_AT_ONCE).toList();
              merges += some.size();
              return merge(some)
                  .map(
                      done -> {
                        done.forEach(left::remove);
                        return done.size() == some.size();
                      });
            })
        .map(stopped -> left.isEmpty() ? page.size() : page.indexOf(left.element()));
  }

  private boolean isMisspelt(Row.Count row) {
    return !target(row).equals(row.key()) && !row.isEmpty();
  }

  private RowKey.Count target(Row.Count row) {
    return RowKey.Count.total(
        Subject.stored(PageIds.withoutTrackers(row.key().id(), space.params())));
  }

  /** Gives those that are done. */
  private Future<List<Row.Count>> merge(List<Row.Count> sources) {
    List<Row.Count> done = new ArrayList<>();
    int maxLikes = Math.max(1, jobs.likesPerFlush() / sources.size());
    return node.store()
        .get(space.storedName(), sources.stream().map(this::target).distinct().toList())
        .map(Rows::new)
        .compose(
            targets ->
                Future.all(
                    sources.stream()
                        .map(
                            source -> {
                              Row.Count target = targets.count(target(source));
                              return jobs.merge(
                                      new Job.Merge(source.key().id(), target.key().id()), maxLikes)
                                  .onSuccess(
                                      rest -> {
                                        if (rest.isEmpty()) {
                                          uniteTags(source, target);
                                          done.add(source);
                                        }
                                      });
                            })
                        .toList()))
        .map(done);
  }

  private void uniteTags(Row.Count source, Row.Count target) {
    List<String> tags = changes.applyTo(target).description().tags();
    changes
        .corrections()
        .describe(
            Edit.Describe.tags(
                target.key().id(),
                Stream.concat(tags.stream(), source.description().tags().stream())
                    .distinct()
                    .limit(MAX_TAGS)
                    .toList()));
  }
}
