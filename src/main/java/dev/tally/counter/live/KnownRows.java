package dev.tally.counter.live;

import dev.tally.counter.node.Node;
import dev.tally.model.RowKey;
import dev.tally.model.Subject;
import dev.tally.store.Row;
import dev.tally.store.Rows;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node knows of one space's stored rows without asking: the totals that it has cached, and
 * which rows do not exist. All of it is as of the last window that has retired.
 */
public final class KnownRows {
  private final RowCache.OfSpace cache;

  /** It is given a content when its window retires, since until then its row counts as empty. */
  private final RowFilter<String> contents;

  /** It is given a pair when it is wished. */
  private final RowFilter<RowKey.Pair> pairs;

  public KnownRows(Node node, String space, RowCache.OfSpace cache) {
    this.cache = cache;
    contents = RowFilter.ofContents(node, space);
    pairs = RowFilter.ofPairs(node, space);
  }

  /** The subject's stored total, if it need not be loaded. */
  Row.@Nullable Count total(Subject subject) {
    Row.Count row = cache.get(subject);
    if (row == null
        && subject instanceof Subject.Content
        && contents.surelyLacks(subject.storedId())) {
      row = Row.Count.empty(RowKey.Count.total(subject));
      cache.put(row);
    }
    return row;
  }

  /** Takes the answer to a lookup that no retirement has overtaken. */
  void loaded(RowKey.Count total, Rows found) {
    cache.put(found.count(total));
    if (!found.has(total)) {
      contents.missed(Stream::empty);
    }
  }

  boolean mightBeStored(RowKey.Pair pair, List<Window> unflushed) {
    pairs.missed(
        () ->
            unflushed.stream()
                .flatMap(window -> window.likes().steps().stream())
                .map(step -> step.wish().pair()));
    return !pairs.surelyLacks(pair);
  }

  /** Gives whether the pair was surely neither stored nor wished before. */
  boolean wished(RowKey.Pair pair) {
    return pairs.add(pair);
  }

  /** For a window whose flush wrote no rows but its own. */
  void flushed(Window window) {
    window
        .counts()
        .subjects()
        .forEach(
            subject -> {
              contents.add(subject.storedId());
              cache.update(subject, window::addTo);
            });
  }

  /** For when the store has changed in another way. */
  void forget() {
    cache.clear();
    contents.clear();
    pairs.clear();
  }

  public void close() {
    contents.close();
    pairs.close();
  }
}
