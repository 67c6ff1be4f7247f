package dev.tally.counter;

import dev.tally.model.Counts;
import dev.tally.model.Description;
import dev.tally.store.Row;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A content as it is now.
 *
 * @param liked the kinds that the user who was asked about has given it; null without a user
 */
public record Content(
    String id, Counts counts, Description description, @Nullable Set<String> liked) {
  public static Content of(Row.Count row, @Nullable Set<String> liked) {
    return new Content(row.key().id(), row.counts().counted(), row.description(), liked);
  }
}
