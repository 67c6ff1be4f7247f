package dev.tally.imports;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A stream whose coming elements can be looked at before they are taken. */
final class Lookahead<T> {
  interface Source<T> {
    /** The next element, or null at the end. */
    @Nullable T next();
  }

  private final Source<T> source;
  private final List<T> held = new ArrayList<>();
  private int taken;
  private boolean ended;

  Lookahead(Source<T> source) {
    this.source = source;
  }

  @Nullable T peek(int ahead) {
    while (!ended && held.size() <= taken + ahead) {
      T element = source.next();
      if (element == null) {
        ended = true;
      } else {
        held.add(element);
      }
    }
    return taken + ahead < held.size() ? held.get(taken + ahead) : null;
  }

  /** The elements from {@code ahead} on, until their number or their weight reaches its limit. */
  List<T> peek(int ahead, int maxCount, int maxWeight, ToIntFunction<T> weigher) {
    List<T> elements = new ArrayList<>();
    long weight = 0;
    T element;
    while (elements.size() < maxCount
        && weight < maxWeight
        && (element = peek(ahead + elements.size())) != null) {
      elements.add(element);
      weight += weigher.applyAsInt(element);
    }
    return elements;
  }

  @Nullable T next() {
    T element = peek(0);
    if (element != null) {
      drop(1);
    }
    return element;
  }

  /** Takes elements that have been looked at. */
  void drop(int count) {
    taken += count;
    if (taken * 2 >= held.size()) {
      held.subList(0, taken).clear();
      taken = 0;
    }
  }
}
