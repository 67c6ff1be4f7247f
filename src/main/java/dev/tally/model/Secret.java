package dev.tally.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;

/** A space's hashing key. It is made once, kept in the store, and travels with an export. */
public record Secret(long high, long low) {
  /** Keeps the hashes of different things apart. */
  private enum Use {
    USER,
    ANONYMOUS,
    VIEW,
    KEY,
    PAIR_HIGH,
    PAIR_LOW
  }

  public long viewer(Viewer viewer) {
    if (viewer instanceof Viewer.Anonymous anonymous) {
      return hash(Use.ANONYMOUS, anonymous.ip() + '\0' + anonymous.agent());
    }
    return hash(Use.USER, ((Viewer.User) viewer).id());
  }

  public long view(long viewer, String content) {
    return sip(Use.VIEW)
        .newHasher()
        .putLong(viewer)
        .putBytes(content.getBytes(UTF_8))
        .hash()
        .asLong();
  }

  public long key(String key) {
    return hash(Use.KEY, key);
  }

  public RowKey.Pair pair(String content, String user, String kind) {
    byte[] text = (content + '\0' + kind + '\0' + user).getBytes(UTF_8);
    return new RowKey.Pair(
        sip(Use.PAIR_HIGH).hashBytes(text).asLong(), sip(Use.PAIR_LOW).hashBytes(text).asLong());
  }

  /** A 256-bit key for another purpose, such as signing tokens; the same on every node. */
  public byte[] derive(String purpose) {
    byte[] key = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    return Hashing.hmacSha256(key).hashString(purpose, UTF_8).asBytes();
  }

  @Override
  public String toString() {
    return "Secret";
  }

  private long hash(Use use, String text) {
    return sip(use).hashBytes(text.getBytes(UTF_8)).asLong();
  }

  @SuppressWarnings("EnumOrdinal") // Stored hashes depend on this order: only ever append to Use.
  private HashFunction sip(Use use) {
    return Hashing.sipHash24(high, low + use.ordinal());
  }
}
