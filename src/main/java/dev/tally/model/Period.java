package dev.tally.model;

import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The time that a row counts. */
public sealed interface Period {
  Period ALL_TIME = new AllTime();

  /** The epoch days between which every row lies: from the eve of 1970 to the end of 9999. */
  int FIRST_DAY = -1, LAST_DAY = 2_932_896;

  static Period day(int epochDay) {
    return new Day(epochDay);
  }

  <R> R match(Supplier<R> allTime, IntFunction<R> day);

  record AllTime() implements Period {
    @Override
    public <R> R match(Supplier<R> allTime, IntFunction<R> day) {
      return allTime.get();
    }
  }

  /** A day in the space's zone. */
  record Day(int epochDay) implements Period {
    @Override
    public <R> R match(Supplier<R> allTime, IntFunction<R> day) {
      return day.apply(epochDay);
    }
  }
}
