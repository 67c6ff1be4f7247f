package dev.tally.config;

import com.google.common.base.Splitter;
import com.google.common.net.PercentEscaper;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Objects;
import java.util.Optional;

/** Reads the settings that say how to reach Redis. No message quotes what may be a password. */
final class RedisUrls {
  private static final String RULE =
      "must look like redis://:password@host:6379, with the password percent-encoded and no underscore in the host";

  private RedisUrls() {}

  /** Gives the URL with no query, and with its database as the path unless that is 0. */
  static URI parse(String text) {
    URI url;
    try {
      url = new URI(text);
    } catch (URISyntaxException quotesTheUrl) {
      throw new IllegalArgumentException(RULE);
    }
    if (url.getHost() == null
        || !("redis".equals(url.getScheme()) || "rediss".equals(url.getScheme()))
        || text.indexOf('@', text.indexOf("//") + 2 + url.getRawAuthority().length()) >= 0) {
      throw new IllegalArgumentException(RULE);
    }
    int database = database(url);
    return URI.create(
        url.getScheme() + "://" + url.getRawAuthority() + (database == 0 ? "" : "/" + database));
  }

  private static int database(URI url) {
    String database = url.getRawPath().replaceAll("^/|/$", "");
    String query = Objects.requireNonNullElse(url.getRawQuery(), "");
    for (String parameter : Splitter.on('&').omitEmptyStrings().split(query)) {
      String[] parts = parameter.split("=", 2);
      if (!parts[0].equals("db")) {
        throw new IllegalArgumentException(
            "must not have the parameter " + parts[0] + "; db is the only one that Tally reads");
      }
      String named = parts.length == 2 ? parts[1] : "";
      if (!database.isEmpty() && !database.equals(named)) {
        throw new IllegalArgumentException("must name one database, not two");
      }
      database = named;
    }
    if (!database.matches("[0-9]{0,9}")) {
      throw new IllegalArgumentException("must name its database by number, as in redis://host/3");
    }
    return database.isEmpty() ? 0 : Integer.parseInt(database);
  }

  /** Gives it as a URL holds it before the host, which for {@code none} is as no text. */
  static Optional<String> sentinelLogin(String text) {
    if (text.isEmpty()) {
      return Optional.empty();
    } else if (text.equals("none")) {
      return Optional.of("");
    } else if (!text.contains(":")) {
      throw new IllegalArgumentException("must be user:password, :password or none");
    }
    PercentEscaper escaper = new PercentEscaper("-._", false);
    String[] parts = text.split(":", 2);
    return Optional.of(escaper.escape(parts[0]) + ":" + escaper.escape(parts[1]));
  }
}
