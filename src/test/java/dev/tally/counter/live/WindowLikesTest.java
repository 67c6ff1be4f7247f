package dev.tally.counter.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.journal.BatchItem;
import dev.tally.model.Like;
import dev.tally.model.Measure;
import dev.tally.model.Moment;
import dev.tally.model.Outcome;
import dev.tally.model.Place;
import dev.tally.model.RowKey;
import dev.tally.store.Indexes;
import dev.tally.store.Row;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowLikesTest {
  private final Window window = new Window(1);

  @Test
  void pairsThatShareHalfTheirHashStayApart() {
    List<RowKey.Pair> pairs =
        List.of(new RowKey.Pair(5, 1), new RowKey.Pair(5, 2), new RowKey.Pair(6, 1));
    pairs.forEach(pair -> assertThat(wish(pair, "u", true)).isEqualTo(Outcome.LIKED));
    assertThat(wish(pairs.get(1), "u", false)).isEqualTo(Outcome.UNLIKED);

    assertThat(pairs)
        .map(pair -> window.likes().latest(pair).state().held() != null)
        .containsExactly(true, false, true);
    assertThat(WindowLikes.byPair(List.of(window))).map(List::size).containsExactly(1, 2, 1);
  }

  @Test
  void usersWhoseIdsShareAHashSeeOnlyTheirOwnLikes() {
    assertThat("Aa").hasSameHashCodeAs("BB");
    wish(new RowKey.Pair(1, 1), "Aa", true);
    wish(new RowKey.Pair(2, 2), "BB", true);

    assertThat(
            new UnflushedLikes(List.of(window))
                .likes(Indexes.Side.USER, "Aa", Measure.LIKES.name(), Place.TOP, 10))
        .map(Row.Liked::user)
        .containsExactly("Aa");
  }

  private Outcome wish(RowKey.Pair pair, String user, boolean liked) {
    WindowLikes.Step step =
        window.wish(
            new BatchItem.Wish(
                BatchItem.NO_KEY,
                "77",
                Moment.onDay(0),
                pair,
                user,
                Measure.LIKES.name(),
                liked,
                1,
                false,
                Like.ON_ARRIVAL,
                null,
                Like.NONE),
            false);
    return Effect.of(step).outcome();
  }
}
