package dev.tally.imports;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.tally.imports.columns.AcceptedRows;
import dev.tally.imports.columns.Column;
import dev.tally.imports.columns.Scores;
import dev.tally.imports.columns.TableRow;
import dev.tally.imports.columns.Times;
import dev.tally.imports.columns.Truth;
import dev.tally.imports.input.BadLine;
import dev.tally.imports.input.ImportOptions;
import dev.tally.imports.input.SpaceRules;
import dev.tally.imports.input.Summary;
import dev.tally.model.Choice;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The likes and unlikes in a table. */
final class LikeRows {
  private final AcceptedRows rows;
  private final Times times;
  private final long since;
  private final SpaceRules space;
  private final Ties ties;
  private final @Nullable Scores scores;
  private final ImportOptions options;
  private final Summary summary;

  /** Hashes of the likes that stand, in a table that also has deleted ones. */
  private final LongSet standing = new LongOpenHashSet();

  /** Hashes of the deleted likes from before {@code since}. */
  private final LongSet takenBack = new LongOpenHashSet();

  LikeRows(
      AcceptedRows rows,
      Times times,
      long since,
      SpaceRules space,
      ImportOptions options,
      Summary summary) {
    this.rows = rows;
    this.times = times;
    this.since = since;
    this.space = space;
    this.options = options;
    this.summary = summary;
    ties = new Ties(rows, times, options.ties());
    Choice choice = space.choice(options.kind());
    scores = choice == null ? null : new Scores(choice);
    if (scores != null) {
      scores.refuseOtherScale(rows);
    }
  }

  List<Item> items(TableRow row) {
    long at = row.moment().isEmpty() ? 0 : times.epochMillis(row.moment());
    String flag = rows.whyUnliked(row);
    boolean noVote = scores != null && scores.takesBack(row.get(Column.SCORE));
    if (at < since && (noVote || (flag == null && !restores(row, at)))) {
      summary.uncounted("before --since");
      return List.of();
    }
    String kind = noVote ? Objects.requireNonNull(options.kind()) : kind(row);
    boolean liked = !noVote && isLiked(row);
    if (flag == null
        && ties.isOutdone(row, at, () -> space.choiceOf(kind), liked ? kind.hashCode() : -1)) {
      summary.repeated("the file has a newer row of that user, content and time");
      return List.of();
    } else if (scores != null && noVote) {
      summary.note("A row without a vote is an unlike of each kind of the choice.");
      String last = Iterables.getLast(scores.kinds());
      return scores.kinds().stream()
          .map(each -> Item.of(row, wish(row, false, each, at), at, !each.equals(last)))
          .toList();
    }
    Item.Wish wish = wish(row, liked, kind, at);
    if (flag == null) {
      if (rows.hasFlags()) {
        standing.add(hash(wish));
      }
      return List.of(Item.of(row, wish, at, false));
    } else if (standing.contains(hash(wish))) {
      summary.uncounted(flag);
      return List.of();
    }
    // With the like's own time, the unlike takes back an earlier import of that row, and no like
    // that the user gave afterwards. The deletion may be recent, so --since does not skip it.
    if (at < since) {
      takenBack.add(hash(wish));
    }
    summary.note("A row is an unlike where " + flag + ".");
    return List.of(Item.of(row, wish(row, false, kind, at), at, false));
  }

  /** Notes that an old like stands, and tells whether a deleted twin has just taken it back. */
  private boolean restores(TableRow row, long at) {
    if (!rows.hasFlags()) {
      return false;
    }
    long like = hash(wish(row, isLiked(row), kind(row), at));
    standing.add(like);
    return takenBack.contains(like);
  }

  private String kind(TableRow row) {
    String cell = row.text(Column.KIND);
    String kind =
        cell.isEmpty() || space.kinds().contains(cell)
            ? cell
            : space.kinds().stream().filter(cell::equalsIgnoreCase).findFirst().orElse(cell);
    // Not left to the service, so that the row is new to it once the kind has been declared.
    if (!kind.isEmpty() && !space.kinds().contains(kind)) {
      throw new BadLine(
          "not a kind of " + options.theSpace() + "; --columns kind=- ignores it", kind);
    } else if (scores == null) {
      return kind.isEmpty() ? Objects.requireNonNullElse(options.kind(), "") : kind;
    } else if (!kind.isEmpty() && row.get(Column.SCORE).isEmpty()) {
      return kind;
    }
    String chosen = scores.kind(row.required(Column.SCORE));
    if (!kind.isEmpty() && !kind.equals(chosen)) {
      throw new BadLine("the score is of another kind (--columns kind=- goes by the score)", kind);
    }
    return chosen;
  }

  private static long hash(Item.Wish wish) {
    String text =
        String.join(
            "\0", wish.type(), wish.content(), wish.user(), wish.kind(), Long.toString(wish.at()));
    return Hashing.farmHashFingerprint64().hashUnencodedChars(text).asLong();
  }

  private static Item.Wish wish(TableRow row, boolean liked, String kind, long at) {
    return new Item.Wish(
        liked ? "like" : "unlike",
        row.required(Column.CONTENT),
        row.required(Column.USER),
        kind,
        at);
  }

  private boolean isLiked(TableRow row) {
    String cell = row.get(Column.LIKED);
    if (!row.has(Column.LIKED) || (rows.isSparse() && cell.isEmpty())) {
      return true;
    }
    Boolean liked = Truth.ofLike(cell);
    if (liked == null) {
      throw new BadLine("liked is not true or false (--columns liked=- ignores it)", cell);
    }
    return liked;
  }
}
