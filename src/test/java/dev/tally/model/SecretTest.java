package dev.tally.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Stores and backups hold these hashes, so they must never change. */
class SecretTest {
  @Test
  void hashesAreSipHashUnderAKeyForEachUse() {
    Random random = new Random(1);
    for (int length = 0; length < 300; length++) {
      Secret secret = new Secret(random.nextLong(), random.nextLong());
      String text = "글" + "x".repeat(length);
      String pair = text + "\0like\0u";

      assertThat(new Viewer.User(text).hash(secret)).isEqualTo(hash(secret, 0, text));
      assertThat(new Viewer.Anonymous("ip", text).hash(secret))
          .isEqualTo(hash(secret, 1, "ip\0" + text));
      assertThat(secret.view(7, text))
          .isEqualTo(sip(secret, 2).newHasher().putLong(7).putString(text, UTF_8).hash().asLong());
      assertThat(secret.key(text)).isEqualTo(hash(secret, 3, text));
      assertThat(secret.pair(text, "u", "like"))
          .isEqualTo(new RowKey.Pair(hash(secret, 4, pair), hash(secret, 5, pair)));
    }
  }

  private static long hash(Secret secret, int use, String text) {
    return sip(secret, use).hashString(text, UTF_8).asLong();
  }

  private static HashFunction sip(Secret secret, int use) {
    return Hashing.sipHash24(secret.high(), secret.low() + use);
  }
}
