package dev.tally.counter.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.model.RowKey;
import dev.tally.store.Row;
import dev.tally.testing.ManualLoop;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowCacheTest {
  /** Several slices. */
  private static final List<String> IDS = IntStream.range(0, 600).mapToObj(i -> "c" + i).toList();

  private final ManualLoop loop = new ManualLoop();
  private final RowCache.Shelf shelf = new RowCache(1 << 30, 0).new Shelf(loop);

  @Test
  void rowsShowEveryFlushedWindowOnceWheneverTheyAreRead() {
    IDS.forEach(id -> shelf.put(empty(id)));
    shelf.add(viewed(1));
    shelf.add(viewed(2));
    for (int millis = 0; millis < 10; millis++) {
      assertThat(IDS.subList(60 * millis, 60 * millis + 60)).allMatch(id -> views(id) == 2);
      loop.pass(1);
    }
    assertThat(IDS).allMatch(id -> views(id) == 2);
  }

  /** A flush leaves a row alone if its windows cancel out, so its upTo does not tell. */
  @Test
  void aRowLoadedAfterAFlushTakesNoneOfItsWindows() {
    shelf.add(viewed(1));
    IDS.forEach(id -> shelf.put(empty(id)));
    loop.pass(10);
    assertThat(IDS).allMatch(id -> views(id) == 0);
  }

  @Test
  void windowsFromBeforeAClearAreDropped() {
    shelf.add(viewed(7));
    shelf.clear();
    IDS.forEach(id -> shelf.put(empty(id)));
    shelf.add(viewed(1));
    loop.pass(10);
    assertThat(IDS).allMatch(id -> views(id) == 1);
  }

  private static Window viewed(long number) {
    Window window = new Window(number);
    IDS.forEach(id -> window.view(id, 0, true, false, false));
    return window;
  }

  private static Row.Count empty(String id) {
    return Row.Count.empty(RowKey.Count.allTime(id));
  }

  private long views(String id) {
    return shelf.get(id).counts().views();
  }
}
