package dev.tally.model;

import java.time.Duration;

/** How soon a viewer's next view of the same content counts. */
public sealed interface Cooldown {
  /** Zero lets every view count. */
  record After(Duration duration) implements Cooldown {}

  /** One view per viewer, ever. */
  record Once() implements Cooldown {}
}
