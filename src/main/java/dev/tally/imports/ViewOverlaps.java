package dev.tally.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.tally.imports.input.ImportOptions;
import dev.tally.model.Problem;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Keeps the views of an edited, cut or formerly imported file from counting again. */
final class ViewOverlaps extends Overlaps {
  private static final String LATEST = "latest view";
  private static final byte[] IP = ",\"ip\":\"".getBytes(UTF_8);
  private static final byte[] AGENT = ",\"agent\":".getBytes(UTF_8);
  private static final byte[] AT = ",\"at\":".getBytes(UTF_8);

  /**
   * A view by its content, user and time, so that a log is known again in another format.
   *
   * @param address empty, or a letter for private or public and then a hash
   */
  private record Pick(String view, String address) {
    /** A private address may be the proxy of any public one. */
    boolean mayBeFrom(String other) {
      return address.isEmpty()
          || !other.startsWith(address.substring(0, 1))
          || other.equals(address);
    }
  }

  private final @Nullable Instant upgrade;

  ViewOverlaps(Destination service, ImportOptions options) {
    super(service, options.label());
    upgrade = options.since() == null ? upgrade() : null;
  }

  @Override
  void check(List<Item> batch, String file, boolean differs) {
    for (Item item : upgrade == null ? List.<Item>of() : batch) {
      if (upgrade != null && item.at() < upgrade.toEpochMilli()) {
        throw Problem.invalid(
            "line %d is from before this space's upgrade, and version 0.1.0 may have imported it; its imports cannot all be recognised.\n%s"
                .formatted(
                    item.line(),
                    (item.at() == Item.UNDATED
                            ? "If it did, there is nothing to do."
                            : "To take only later views, add: --since " + upgrade)
                        + "\nOr, if this file was never imported: --since 1970-01-01"));
      }
    }
    if (differs || picks(batch).stream().anyMatch(pick -> isOfAnotherFile(pick, file))) {
      Destination.Progress latest = trace(LATEST);
      throw Problem.invalid(
          "from line %d on, the file has views of an earlier import, but is not that file or a longer copy of it, so they would count twice.\n%s\nOr, if these are other views: --label %s"
              .formatted(
                  batch.get(0).line(),
                  latest.lines() == 0 || batch.get(0).at() == Item.UNDATED
                      ? "Put the new lines in a file of their own."
                      : "To take only those after the latest imported view, add: --since "
                          + Instant.parse(latest.digest()).plusMillis(1),
                  Digests.of(batch).substring(0, 8)));
    }
  }

  private boolean isOfAnotherFile(Pick pick, String file) {
    return Stream.of(pick.view, pick.view + pick.address)
        .map(this::trace)
        .anyMatch(
            trace ->
                trace.lines() > 0
                    && !trace.digest().startsWith(file)
                    && pick.mayBeFrom(trace.digest().substring(file.length())));
  }

  @Override
  void leaveTraces(List<Item> batch, String file) {
    for (Pick pick : picks(batch)) {
      // Another server's log may have that page at that time, from another address.
      boolean taken = trace(pick.view).lines() > 0;
      leave(taken ? pick.view + pick.address : pick.view, 0, file + pick.address);
    }
    // The service refuses a view that is dated ahead.
    long now = System.currentTimeMillis();
    long at =
        batch.stream().mapToLong(Item::at).filter(time -> time <= now).max().orElse(Item.UNDATED);
    Destination.Progress latest = trace(LATEST);
    if (at > (latest.lines() == 0 ? 0 : Instant.parse(latest.digest()).toEpochMilli())) {
      leave(LATEST, latest.lines(), Instant.ofEpochMilli(at).toString());
    }
  }

  private static int headLength(Item item) {
    int end = Bytes.indexOf(item.json(), IP);
    end = end < 0 ? Bytes.indexOf(item.json(), AGENT) : end;
    return end < 0 ? Math.max(Bytes.indexOf(item.json(), AT), 0) : end;
  }

  private static Pick pick(Item item) {
    byte[] json = item.json();
    String view = new String(json, 0, headLength(item), UTF_8) + item.at();
    int start = Bytes.indexOf(json, IP) + IP.length;
    if (start < IP.length) {
      return new Pick(view, "");
    }
    String rest = new String(json, start, json.length - start, UTF_8);
    String address = rest.substring(0, rest.indexOf('"'));
    return new Pick(
        view, (EventRows.isPrivate(address) ? "a" : "b") + Integer.toHexString(address.hashCode()));
  }

  /** The item with the least hash, and a file's last. Without a time, equal items prove nothing. */
  private static List<Pick> picks(List<Item> batch) {
    Item least = batch.get(0);
    int leastHash = Integer.MAX_VALUE;
    CRC32C crc = new CRC32C();
    for (Item item : batch) {
      crc.reset();
      crc.update(item.json(), 0, headLength(item));
      crc.update(Longs.toByteArray(item.at()));
      int hash = (int) crc.getValue();
      if (hash < leastHash) {
        least = item;
        leastHash = hash;
      }
    }
    return (batch.size() < Upload.BATCH_ITEMS
            ? Stream.of(least, batch.get(batch.size() - 1))
            : Stream.of(least))
        .filter(item -> item.at() != Item.UNDATED)
        .map(ViewOverlaps::pick)
        .distinct()
        .toList();
  }
}
