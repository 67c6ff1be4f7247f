package dev.tally.http;

import dev.tally.config.ApiKey;
import dev.tally.config.Scope;
import dev.tally.model.Problem;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Locale;

/** Checks a request's key. */
public final class Guard {
  private static final String BEARER = "Bearer ";
  private static final Problem UNKNOWN =
      new Problem(401, "Authorization must be Bearer and a valid API key");

  private final List<ApiKey> keys;

  public Guard(List<ApiKey> keys) {
    this.keys = keys;
  }

  /** Throws a 401 or a 403 unless the key has this scope. */
  public void require(HttpServerRequest request, Scope needed) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw UNKNOWN;
    }
    boolean known = false;
    for (ApiKey key : keys) {
      if (carries(header, key.key())) {
        known = true;
        if (key.scope().compareTo(needed) >= 0) {
          return;
        }
      }
    }
    throw known
        ? new Problem(403, "this needs a key of scope " + needed.name().toLowerCase(Locale.ROOT))
        : UNKNOWN;
  }

  /** Takes the same time wherever they differ. */
  private static boolean carries(String header, String key) {
    int difference = (header.length() - BEARER.length()) ^ key.length();
    for (int i = BEARER.length(); i < header.length(); i++) {
      difference |= header.charAt(i) ^ key.charAt(Math.min(i - BEARER.length(), key.length() - 1));
    }
    return difference == 0;
  }
}
