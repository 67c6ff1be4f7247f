package dev.tally.imports.input;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A stream whose coming elements can be looked at before they are taken. */
public final class Lookahead<T> {
  public interface Source<T> {
    /** The next element, or null at the end. */
    @Nullable T next();
  }

  private static final int SAMPLE_SIZE = 1000;
  private static final int SAMPLE_CHARS = 4 << 20;

  private final Source<T> source;
  private final List<T> held = new ArrayList<>();
  private int taken;
  private boolean ended;

  public Lookahead(Source<T> source) {
    this.source = source;
  }

  public @Nullable T peek(int ahead) {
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
  public List<T> peek(int ahead, int maxCount, int maxWeight, ToIntFunction<T> weigher) {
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

  /** The coming elements, from which a reader learns how to take them all. */
  public List<T> sample(ToIntFunction<T> chars) {
    return peek(0, SAMPLE_SIZE, SAMPLE_CHARS, chars);
  }

  public @Nullable T next() {
    T element = peek(0);
    if (element != null) {
      drop(1);
    }
    return element;
  }

  /** Takes elements that have been looked at. */
  public void drop(int count) {
    taken += count;
    if (taken * 2 >= held.size()) {
      held.subList(0, taken).clear();
      taken = 0;
    }
  }
}
