package dev.tally.webhook;

import dev.tally.store.Decoder;
import dev.tally.store.Encoder;
import io.vertx.core.buffer.Buffer;

/**
 * What a webhook's note holds. It has a lease only while likes are being sent.
 *
 * @param holder the node that has the lease, or {@link #NOBODY}
 * @param until the end of the lease, or with no holder of the pause, in epoch milliseconds
 * @param failures in a row
 */
record DeliveryState(Bookmark bookmark, long holder, long until, int failures) {
  static final long NOBODY = 0;

  private static final long LEASE_MILLIS = 2 * Receiver.TIMEOUT_MILLIS;
  private static final long CLOCK_SKEW_MILLIS = 3000;
  private static final long FIRST_PAUSE_MILLIS = 1000;
  private static final long LONGEST_PAUSE_MILLIS = 300_000;

  static DeliveryState at(Bookmark bookmark) {
    return new DeliveryState(bookmark, NOBODY, 0, 0);
  }

  /** An end that is too far off was set by a clock that has since been put back. */
  boolean keepsOut(long node, long now) {
    return holder != node && now < until && until - now <= 2 * LONGEST_PAUSE_MILLIS;
  }

  /** Whether an attempt that the node begins now ends within its lease. */
  boolean coversAttempt(long node, long now) {
    return holder == node && now + Receiver.TIMEOUT_MILLIS + CLOCK_SKEW_MILLIS <= until;
  }

  DeliveryState leased(long node, long now) {
    return new DeliveryState(bookmark, node, now + LEASE_MILLIS, failures);
  }

  DeliveryState movedTo(Bookmark next) {
    return new DeliveryState(next, NOBODY, 0, failures);
  }

  DeliveryState failed(long now) {
    long pause = Math.min(FIRST_PAUSE_MILLIS << Math.min(failures, 30), LONGEST_PAUSE_MILLIS);
    return new DeliveryState(bookmark, NOBODY, now + pause, failures + 1);
  }

  Buffer encode() {
    Encoder out = bookmark.writeTo(new Encoder(96).format());
    return Buffer.buffer(out.fixed(holder).number(until).number(failures).toBytes());
  }

  static DeliveryState decode(Buffer body) {
    Decoder in = new Decoder(body.getBytes()).format();
    return new DeliveryState(Bookmark.read(in), in.fixed(), in.number(), in.count());
  }
}
