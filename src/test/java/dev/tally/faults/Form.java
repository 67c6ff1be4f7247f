package dev.tally.faults;

/** The fault tests run in a short form by default, and in the whole with {@code -Dfaults=full}. */
final class Form {
  private Form() {}

  static int pick(int inShort, int inFull) {
    return "full".equals(System.getProperty("faults")) ? inFull : inShort;
  }
}
