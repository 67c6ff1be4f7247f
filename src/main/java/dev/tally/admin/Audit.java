package dev.tally.admin;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.model.Counts;
import dev.tally.model.Ids;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Subject;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks one space. Contents and days are both read in the order of their ids and merged, so only a
 * page of each is in memory; likers are counted by the store, for each range of finished ids.
 */
final class Audit {
  private static final String LAST_ID = new Indexes.Prefix("").end();

  /** What the three tables say of one id. */
  private static final class Account {
    Row.@Nullable Count row;
    Counts days = Counts.ZERO;
    Counts datedBaselines = Counts.ZERO;
    Counts likers = Counts.ZERO;

    /** Those remembered by a space whose cooldown is {@code once}. */
    long viewers;

    boolean misscored;
  }

  private final Snapshot snapshot;
  private final Scan contentRows;
  private final Scan dayRows;
  private final NavigableMap<String, Account> open = new TreeMap<>(Ids.ORDER);
  private final TagAudit tags;
  private Account space = new Account();
  private Counts sum = Counts.ZERO;
  private String firstOpenId = "";
  private long contents;
  private boolean done;

  Audit(Snapshot snapshot) {
    this.snapshot = snapshot;
    tags = new TagAudit(snapshot);
    contentRows = new Scan(snapshot, Indexes.Table.CONTENTS);
    dayRows = new Scan(snapshot, Indexes.Table.DAYS);
  }

  TagAudit tags() {
    return tags;
  }

  boolean isDone() {
    return done;
  }

  long contents() {
    return contents;
  }

  /** Reads on, and gives what is wrong with the ids that this finishes. */
  Future<List<Check.Mismatch>> next() {
    return contentRows
        .fill()
        .compose(filled -> dayRows.fill())
        .compose(
            filled -> {
              merge();
              done = !contentRows.needsPage() && !dayRows.needsPage();
              // The last id may have more rows on the next page.
              String last = done ? LAST_ID : open.lowerKey(open.lastKey());
              return last == null
                  ? succeededFuture(List.of())
                  : snapshot.likers(firstOpenId, last).map(likers -> close(last, likers));
            });
  }

  private void merge() {
    while (!contentRows.needsPage() && !dayRows.needsPage()) {
      Row.Count content = (Row.Count) contentRows.rows.peek();
      Row.Count day = (Row.Count) dayRows.rows.peek();
      if (content != null && (day == null || content.key().compareTo(day.key()) < 0)) {
        account(content.key().id()).row = content;
        content.latestRow().ifPresent(this::addDay);
        contentRows.rows.remove();
      } else if (day != null) {
        addDay(day);
        dayRows.rows.remove();
      } else {
        return;
      }
    }
  }

  private void addDay(Row.Count day) {
    Account account = account(day.key().id());
    account.days = account.days.plus(day.counts());
    account.misscored |= isMisscored(day);
    account.datedBaselines = account.datedBaselines.plus(day.baseline());
  }

  private boolean isMisscored(Row.Count row) {
    return !snapshot
        .head()
        .traits()
        .choices()
        .withScores(row.counts())
        .equals(row.counts().only(measure -> measure.type() != Measure.Type.FALL));
  }

  private Account account(String id) {
    return open.computeIfAbsent(id, absent -> new Account());
  }

  private List<Check.Mismatch> close(String last, List<Indexes.Likers> likers) {
    for (Indexes.Likers group : likers) {
      Account account = account(group.content());
      if (group.kind().equals(Like.VIEWED)) {
        account.viewers = group.count();
      } else {
        account.likers =
            account.likers.plus(Counts.of(Measure.ofKind(group.kind()), group.count()));
      }
    }
    List<Check.Mismatch> found = new ArrayList<>();
    Map<String, Account> finished = open.headMap(last, true);
    finished.forEach(
        (id, account) -> {
          if (Subject.stored(id).equals(Subject.SPACE)) {
            space = account;
          } else {
            faults(account).forEach(fault -> found.add(mismatch(id, fault)));
          }
        });
    finished.clear();
    // No id holds a control character, so this is below every later one.
    firstOpenId = last + '\1';
    if (done) {
      faultsOfTotals().forEach(fault -> found.add(mismatch(Subject.SPACE.storedId(), fault)));
    }
    return found;
  }

  private Check.Mismatch mismatch(String id, String detail) {
    return new Check.Mismatch("mismatch", snapshot.space(), id, detail);
  }

  private List<String> faults(Account account) {
    Row.Count row = account.row;
    if (row == null) {
      // A flush that nets to nothing writes no row, as for a like and its unlike on two days.
      boolean nothing = account.days.isZero() && account.likers.isZero() && account.viewers == 0;
      return nothing ? List.of() : List.of("it has days or likers, but no row of counts");
    }
    contents++;
    sum = sum.plus(row.counts());
    tags.add(row);
    List<String> faults = new ArrayList<>();
    if (account.misscored || isMisscored(row)) {
      faults.add("a score of a choice is not the sum of its weights");
    }
    compare(row.counts(), row.baseline().plus(account.days), "its baseline and days", faults);
    Counts baselines = row.baseline().plus(account.datedBaselines);
    compare(
        likesOf(row.counts()),
        likesOf(baselines.plus(account.likers)),
        "its baselines and likers",
        faults);
    long counted = row.counts().views() - baselines.views();
    if (account.viewers > 0 && counted < account.viewers) {
      faults.add(
          counted + " views were counted, but " + account.viewers + " viewers are remembered");
    }
    return faults;
  }

  /** A space's visitors are not its contents', and its days keep what was deleted. */
  private List<String> faultsOfTotals() {
    Counts totals = space.row == null ? Counts.ZERO : space.row.counts();
    Counts baseline = space.row == null ? Counts.ZERO : space.row.baseline();
    Counts parts = sum.plus(baseline).plus(space.datedBaselines);
    List<String> faults = new ArrayList<>();
    Predicate<Measure> summed = measure -> !measure.equals(Measure.VISITORS);
    compare(totals.only(summed), parts.only(summed), "the space's baselines and contents", faults);
    return faults;
  }

  private static Counts likesOf(Counts counts) {
    return counts.only(measure -> measure.type() == Measure.Type.KIND);
  }

  private static void compare(Counts stored, Counts expected, String parts, List<String> faults) {
    for (String label : stored.minus(expected).counted().byLabel().keySet()) {
      Measure measure = Measure.labelled(label);
      faults.add(
          measure
              + " is "
              + stored.get(measure)
              + ", but "
              + parts
              + " make "
              + expected.get(measure));
    }
  }
}
