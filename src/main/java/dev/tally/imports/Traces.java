package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.model.Edit;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What imports with one label leave in the service beside their batches: a few of their items,
 * picked by hash, which a file with much the same items picks too.
 */
record Traces(Destination service, String label) {
  /** When the space was upgraded, if it had imports by version 0.1.0, whose digests are others. */
  @Nullable Instant upgrade() {
    Destination.Progress found = service.progress(Edit.Progress.UPGRADE);
    return found.lines() == 0 ? null : Instant.parse(found.digest());
  }

  Destination.Progress find(String what) {
    return service.progress(Digests.trace(label, what));
  }

  /** Records {@code text} as a trace's entry with this number, unless it has one already. */
  void leave(String what, long entry, String text) {
    String json = Upload.opening(entry, entry + 1, text, "events") + "]}";
    service.send(Digests.trace(label, what), json.getBytes(UTF_8));
  }
}
