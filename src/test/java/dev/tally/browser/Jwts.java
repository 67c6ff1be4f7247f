package dev.tally.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;

/** Signs tokens as a site would, without the library that checks them. */
final class Jwts {
  static final String SECRET = "a-test-secret-of-32-characters-or-more";
  static final long YEAR_2100 = 4_102_444_800L;

  private static final BaseEncoding BASE64 = BaseEncoding.base64Url().omitPadding();

  private Jwts() {}

  static String of(String user) {
    return signed(SECRET, "{'sub':'" + user + "','exp':" + YEAR_2100 + "}");
  }

  static String signed(String secret, String claims) {
    String body = part("{'alg':'HS256','typ':'JWT'}") + "." + part(claims);
    byte[] signature = Hashing.hmacSha256(secret.getBytes(UTF_8)).hashString(body, UTF_8).asBytes();
    return body + "." + BASE64.encode(signature);
  }

  static String part(String json) {
    return BASE64.encode(json.replace('\'', '"').getBytes(UTF_8));
  }
}
