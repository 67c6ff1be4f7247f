package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stops a batch that is new to the service, but may hold what an earlier import has counted.
 *
 * <p>Batches are recognised only in the order and the form in which they were sent. So imports also
 * leave traces: a few of their items, picked by hash, which a file with much the same items picks
 * too. By itself this class stops nothing, which suits likes: they count once however often sent.
 */
class Overlaps {
  private final Destination service;
  private final String label;

  Overlaps(Destination service, String label) {
    this.service = service;
    this.label = label;
  }

  /** {@code differs} tells that a batch was recorded which begins alike, and is another. */
  void check(List<Item> batch, String file, boolean differs) {}

  void leaveTraces(List<Item> batch, String file) {}

  /** Whether the service may have refused a view only because a later one was imported first. */
  boolean followsLaterViews(Item view) {
    return false;
  }

  /** When the space was upgraded, if it had imports by version 0.1.0, whose digests are others. */
  @Nullable Instant upgrade() {
    Destination.Progress found = service.progress("format-1");
    return found.lines() == 0 ? null : Instant.parse(found.digest());
  }

  Destination.Progress trace(String what) {
    return service.progress(Digests.trace(label, what));
  }

  /** Records {@code text} as a trace's entry with this number, unless it has one already. */
  void leave(String what, long entry, String text) {
    String json =
        "{\"from\":%s,\"lines\":%s,\"digest\":\"%s\",\"events\":[]}"
            .formatted(entry, entry + 1, text);
    service.send(Digests.trace(label, what), json.getBytes(UTF_8));
  }
}
