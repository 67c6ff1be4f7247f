package dev.tally.model;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.whitfin.siphash.SipHash;
import io.whitfin.siphash.SipHashContext;
import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A space's hashing key. It is made once, kept in the store, and travels with an export. */
public final class Secret {
  private final long high;
  private final long low;

  // A key for each use keeps the hashes of different things apart. Stored hashes depend on them.
  private final SipHashContext users;
  private final SipHashContext anonymous;
  private final SipHashContext views;
  private final SipHashContext keys;
  private final SipHashContext pairHighs;
  private final SipHashContext pairLows;

  public Secret(long high, long low) {
    this.high = high;
    this.low = low;
    users = SipHash.context(sipKey(0));
    anonymous = SipHash.context(sipKey(1));
    views = SipHash.context(sipKey(2));
    keys = SipHash.context(sipKey(3));
    pairHighs = SipHash.context(sipKey(4));
    pairLows = SipHash.context(sipKey(5));
  }

  public static Secret random(RandomGenerator random) {
    return new Secret(random.nextLong(), random.nextLong());
  }

  public long high() {
    return high;
  }

  public long low() {
    return low;
  }

  long user(String id) {
    return users.hash(id.getBytes(UTF_8));
  }

  long anonymous(String ip, String agent) {
    return anonymous.hash((ip + '\0' + agent).getBytes(UTF_8));
  }

  public long view(long viewer, String content) {
    byte[] text = content.getBytes(UTF_8);
    return views.hash(
        ByteBuffer.allocate(Long.BYTES + text.length)
            .order(LITTLE_ENDIAN)
            .putLong(viewer)
            .put(text)
            .array());
  }

  public long key(String key) {
    return keys.hash(key.getBytes(UTF_8));
  }

  /**
   * @param choice the key of the kind's choice, or a plain kind itself
   */
  public RowKey.Pair pair(String content, String user, String choice) {
    byte[] text = (content + '\0' + choice + '\0' + user).getBytes(UTF_8);
    return new RowKey.Pair(pairHighs.hash(text), pairLows.hash(text));
  }

  /** A 256-bit key for another purpose, such as signing tokens; the same on every node. */
  public byte[] derive(String purpose) {
    byte[] key = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    return Hashing.hmacSha256(key).hashString(purpose, UTF_8).asBytes();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secret secret && high == secret.high && low == secret.low;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(high);
  }

  @Override
  public String toString() {
    return "Secret";
  }

  private byte[] sipKey(int use) {
    return ByteBuffer.allocate(16).order(LITTLE_ENDIAN).putLong(high).putLong(low + use).array();
  }
}
