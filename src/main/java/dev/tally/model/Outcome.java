package dev.tally.model;

/** What an event did. */
public enum Outcome {
  COUNTED,
  COOLDOWN,
  BOT,
  /** A view, an addition or an edit whose key was seen before. */
  DUPLICATE,
  /** An event whose key was seen before on another event. */
  KEY_REUSED,
  LIKED,
  UNLIKED,
  STILL_LIKED,
  STILL_UNLIKED,
  EDITED;

  public static Outcome of(boolean before, boolean after) {
    if (before == after) {
      return after ? STILL_LIKED : STILL_UNLIKED;
    }
    return after ? LIKED : UNLIKED;
  }

  public boolean changed() {
    return this == LIKED || this == UNLIKED;
  }

  public boolean liked() {
    return this == LIKED || this == STILL_LIKED;
  }
}
