package dev.tally.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.imports.input.Lookahead;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewOrderTest {
  @ParameterizedTest
  @ValueSource(ints = {60, 600})
  void spilledViewsAreUnchangedAndSortedOnlyIfOutOfOrderByTheCooldown(int spread)
      throws IOException {
    Random random = new Random(3);
    List<Item> views = new ArrayList<>();
    for (int line = 0; line < 500; line++) {
      long at = 1_769_821_200_000L + random.nextInt(spread) * 1000L;
      var view = new Item.View("view", "/글" + line, "", "::1", "a", at);
      views.add(new Item(line, view, Item.json(view), at, List.of("x", "y"), line < 499, false));
    }
    try (ViewOrder order = new ViewOrder(20_000)) {
      Lookahead.Source<Item> sent = order.of(new ArrayDeque<>(views)::poll, 60_000);
      if (spread > 60) {
        views.sort(Comparator.comparingLong(Item::at));
      }
      for (Item view : views) {
        assertThat(sent.next())
            .extracting(Item::toString, Item::cellText, Item::ended)
            .containsExactly(view.toString(), view.cellText(), view.ended());
      }
      assertThat(sent.next()).isNull();
    }
  }
}
