package dev.tally.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.config.ApiKey;
import dev.tally.config.Scope;
import dev.tally.model.Problem;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;

/** Checks a request's key. */
public final class ApiKeyAuth {
  private static final String BEARER = "Bearer ";
  private static final Problem UNKNOWN =
      new Problem(401, "Authorization must be Bearer and a valid API key");

  private static final class Known {
    final byte[] bytes;
    final ApiKey key;

    Known(ApiKey key) {
      bytes = key.key().getBytes(UTF_8);
      this.key = key;
    }
  }

  private final List<Known> keys;

  public ApiKeyAuth(List<ApiKey> keys) {
    this.keys = keys.stream().map(Known::new).toList();
  }

  /** Throws a 401 or a 403 unless the key has this scope. */
  public ApiKey require(HttpServerRequest request, Scope needed) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw UNKNOWN;
    }
    byte[] given = header.substring(BEARER.length()).getBytes(ISO_8859_1);
    boolean known = false;
    for (Known each : keys) {
      // Takes the same time wherever they differ.
      if (MessageDigest.isEqual(given, each.bytes)) {
        known = true;
        if (each.key.scope().compareTo(needed) >= 0) {
          return each.key;
        }
      }
    }
    throw known
        ? new Problem(403, "this needs a key of scope " + needed.name().toLowerCase(Locale.ROOT))
        : UNKNOWN;
  }
}
