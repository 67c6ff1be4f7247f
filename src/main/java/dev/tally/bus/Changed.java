package dev.tally.bus;

import dev.tally.api.Answer;
import java.util.List;

/** Contents that a flush has changed, with their counts as stored. */
public record Changed(String space, List<Answer.Content> items) {
  /** The last part of its address. */
  static final String LABEL = "changed";
}
